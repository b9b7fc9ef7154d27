add_compile_options($<$<CONFIG:Release>:-O1>)
target_sources(drop7_tools_commands PRIVATE processor.cpp program.cpp)

add_executable(drop7 main.cpp)
# Commands enter themselves, so nothing refers to them and the linker must be told to keep them.
target_link_libraries(drop7 PRIVATE -Wl,--whole-archive drop7_tools_commands -Wl,--no-whole-archive)

add_executable(query_move processor.cpp query_move.cpp)
target_link_libraries(query_move PRIVATE drop7_tools_cli)
