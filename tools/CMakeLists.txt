# What both programs share. Every other file here is part of `drop7`, or of `query_move` by its name.
file(GLOB shared CONFIGURE_DEPENDS board_drawing.cpp command.cpp input.cpp version.cpp *_options.cpp)
file(GLOB query_sources CONFIGURE_DEPENDS query_move*.cpp)
file(GLOB commands CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM commands ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp ${shared} ${query_sources})

# Nothing here is in an inner loop, and CLI11 is slow to optimise.
add_compile_options($<$<CONFIG:Release>:-O1>)
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS DROP7_VERSION="${PROJECT_VERSION}")

add_library(drop7_tools STATIC ${shared})
target_link_libraries(drop7_tools PUBLIC drop7_study PRIVATE CLI11::CLI11 hwy::hwy)

add_library(drop7_commands STATIC ${commands})
target_link_libraries(drop7_commands PUBLIC drop7_tools)

add_executable(drop7 main.cpp)
# Commands enter themselves, so nothing refers to them and the linker must be told to keep them.
target_link_libraries(drop7 PRIVATE -Wl,--whole-archive drop7_commands -Wl,--no-whole-archive)

add_executable(query_move ${query_sources})
target_link_libraries(query_move PRIVATE drop7_tools)
