# Leaves the whole package in python/drop7 of the build folder, where the tests find it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})

# Commands enter themselves, so the linker must be told to keep them. Nothing of ours is exported.
target_link_libraries(_core PRIVATE
  -Wl,--whole-archive drop7_tools_commands -Wl,--no-whole-archive drop7_embed)
target_link_options(_core PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(_core PROPERTIES UNITY_BUILD ON
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O2>)

set(package ${CMAKE_CURRENT_BINARY_DIR}/drop7)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS drop7/*.py drop7/*.pyi drop7/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${package}/models SYMBOLIC)

add_custom_command(TARGET _core POST_BUILD VERBATIM
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py ${package})

if(SKBUILD)
  install(FILES ${package}/_jobs.pyi DESTINATION drop7)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/models DESTINATION drop7 FILES_MATCHING PATTERN *.d7n)
  install(TARGETS _core DESTINATION drop7)
endif()
