set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# A fused multiply-add rounds differently, and values must be the same on every processor.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow)
# Wide vectors pass only between inlined functions, so their calling convention does not matter.
add_compile_options(-Wno-psabi)
# So that the libraries can go into a shared object, and still inline as freely as in a program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-fno-semantic-interposition)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The only instruction assumed beyond x86-64 (Nehalem, 2008). Vector code is picked at run time.
  add_compile_options(-mpopcnt)
endif()
if(DROP7_WERROR)
  add_compile_options(-Werror)
endif()
if(DROP7_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(DROP7_SANITIZE OR DROP7_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
  # Instrumented vector code is slow to compile, so the two 128-bit targets are left out.
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
endif()
