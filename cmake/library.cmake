# What every folder may use, as far as it has been defined.
set(DROP7_FOUNDATION drop7 base/files base/text base/runtime)

# The headers that nearly every unit reads are compiled once for each level of optimisation.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
foreach(level 0 1 3)
  add_library(drop7_headers_${level} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(drop7_headers_${level} PRIVATE fmt::fmt)
  target_compile_options(drop7_headers_${level} PRIVATE $<$<CONFIG:Release>:-O${level}>)
  target_precompile_headers(drop7_headers_${level} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <set> <span> <stop_token> <string> <thread> <vector> <fmt/format.h>)
endforeach()

# Compiles the target's sources at -O`level`, and as one unit, so that their headers are read once.
# Names that are local to a file must therefore differ within its folder. Highway includes a file
# once for each vector target, so such a file stands alone.
function(drop7_compile target level)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
  target_precompile_headers(${target} REUSE_FROM drop7_headers_${level})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "[.]cpp$")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} vector_code REGEX "foreach_target")
    if(vector_code)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      if(DROP7_FUZZ)
        # Clang would take over ten minutes for one. The address sanitizer stays.
        set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
          COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link,undefined)
      endif()
    endif()
  endforeach()
endfunction()

# drop7_library([COLD] [USES folders...] [LINKS outside targets...]) makes the current folder a
# library: drop7_a_b for a/b. It may include the headers of the folders that it uses, and of those
# that they use; any other of ours fails the build. COLD code has no inner loop that matters, so it
# is optimised lightly and builds in half the time.
function(drop7_library)
  cmake_parse_arguments(arg "COLD" "" "USES;LINKS" ${ARGN})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER drop7_${folder} target)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(${target} STATIC ${sources} layers.checked)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  if(arg_COLD)
    drop7_compile(${target} 1)
  else()
    drop7_compile(${target} 3)
  endif()

  set(allowed ${folder})
  foreach(used IN LISTS DROP7_FOUNDATION arg_USES)
    string(MAKE_C_IDENTIFIER drop7_${used} library)
    if(TARGET ${library} AND NOT used STREQUAL folder)
      target_link_libraries(${target} PUBLIC ${library})
      get_target_property(theirs ${library} DROP7_ALLOWED)
      list(APPEND allowed ${theirs})
    elseif(used IN_LIST arg_USES)
      message(FATAL_ERROR "${folder}/ uses ${used}/, which does not come before it")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES DROP7_ALLOWED "${allowed}")
  target_link_libraries(${target} PUBLIC ${arg_LINKS})
  set_property(GLOBAL APPEND PROPERTY DROP7_LIBRARIES ${target})

  set(check ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake)
  add_custom_command(OUTPUT layers.checked DEPENDS ${sources} ${check} VERBATIM
    COMMENT "Checking what ${folder}/ includes"
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} "-DALLOWED=${allowed}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked)
endfunction()

# Gives `source` the path of a file to take in, as DROP7_EMBEDDED. The hash is compiled in only so that
# a compiler cache sees when the file changes.
function(drop7_embed_file source file)
  set(path ${PROJECT_SOURCE_DIR}/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(SHA256 ${path} hash)
  set_source_files_properties(${source} PROPERTIES
    COMPILE_DEFINITIONS "DROP7_EMBEDDED=\"${path}\";DROP7_EMBEDDED_HASH=${hash}")
endfunction()
