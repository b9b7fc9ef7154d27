drop7_find(doctest 2.4)

# Test code needs no speed of its own, so it is compiled at level 0. Programs would be -fPIE, which
# the compiled headers are not.
add_compile_options(-fPIC)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
drop7_compile(test_support 0)
target_link_libraries(test_support PUBLIC doctest::doctest drop7_embed
  drop7_web_server drop7_train_jobs drop7_train_tune)
target_compile_definitions(test_support PRIVATE
  DROP7_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DROP7_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# tests/FOLDER holds one program, which tests FOLDER and the folders within it.
foreach(folder base drop7 ntuple nnue search stats play analysis train checks screen study web embed tools)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  drop7_compile(test_${folder} 0)
  set_target_properties(test_${folder} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${folder} PRIVATE test_support)
  add_test(NAME ${folder} COMMAND test_${folder})
endforeach()

add_subdirectory(fuzz)

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/search -DALLOWED=search
  -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake)
set_tests_properties(layers PROPERTIES PASS_REGULAR_EXPRESSION "leaf.h may not use drop7/")

# These run the built programs.
add_dependencies(test_tools drop7 query_move)

# Those in python/frameworks need packages that Debian lacks, and `.ci/run python` runs them.
if(DROP7_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/python --ignore ${CMAKE_CURRENT_SOURCE_DIR}/python/frameworks)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  add_test(NAME options COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/options)
  # It is the longest, so it starts first.
  set_tests_properties(options PROPERTIES COST 1000
    ENVIRONMENT "DROP7_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
