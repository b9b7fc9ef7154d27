# drop7_library(NAME [COLD] [USES targets...]) makes drop7_NAME from the current folder's sources.
# COLD code has no inner loop that matters, so it is optimised lightly and builds in half the time.
function(drop7_library name)
  cmake_parse_arguments(arg "COLD" "" "USES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(drop7_${name} STATIC ${sources})
  target_include_directories(drop7_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(drop7_${name} PUBLIC ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY DROP7_LIBRARIES drop7_${name})
  if(arg_COLD)
    target_compile_options(drop7_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
