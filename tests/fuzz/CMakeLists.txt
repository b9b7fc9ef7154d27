set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(test_parsers STATIC parsers.cpp ../support/temp_folder.cpp)
set_source_files_properties(../support/temp_folder.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(test_parsers PUBLIC drop7_analysis drop7_screen drop7_train_survival)
target_compile_definitions(test_parsers PRIVATE DROP7_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

drop7_compile(test_parsers 0)

add_executable(test_fuzz parsers_test.cpp)
drop7_compile(test_fuzz 0)
target_link_libraries(test_fuzz PRIVATE test_support test_parsers)
add_test(NAME fuzz COMMAND test_fuzz)

# Always compiled, so that it cannot rot; only clang can link it.
add_library(fuzz_entry OBJECT fuzz_parser.cpp)
target_link_libraries(fuzz_entry PUBLIC test_parsers)
if(DROP7_FUZZ)
  add_executable(fuzz_parser)
  target_link_libraries(fuzz_parser PRIVATE fuzz_entry)
  target_link_options(fuzz_parser PRIVATE -fsanitize=fuzzer)
endif()
