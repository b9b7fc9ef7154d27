find_package(doctest REQUIRED)

# Test code needs no speed of its own, and builds much faster without it.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC doctest::doctest drop7_store)
target_compile_definitions(test_support PRIVATE
  DROP7_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DROP7_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# tests/FOLDER holds one program that tests the library of that name.
foreach(folder drop7 store ntuple nnue search d7p screen train gates study tools)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  set_target_properties(test_${folder} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${folder} PRIVATE test_support $<TARGET_NAME_IF_EXISTS:drop7_${folder}>)
  add_test(NAME ${folder} COMMAND test_${folder})
endforeach()

add_subdirectory(fuzz)

# These run the built programs.
add_dependencies(test_tools drop7 query_move)
