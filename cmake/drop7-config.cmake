# find_package(drop7) gives drop7::core, the public headers and the libraries behind them, and
# drop7::drop7, which adds every command and drop7_main().
if(TARGET drop7::drop7)
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/drop7-targets.cmake)

add_library(drop7::core INTERFACE IMPORTED)
target_link_libraries(drop7::core INTERFACE drop7_embed)
target_compile_features(drop7::core INTERFACE cxx_std_20)
# A fused multiply-add would make a leaf's values depend on the processor.
target_compile_options(drop7::core INTERFACE -ffp-contract=off)

add_library(drop7::drop7 INTERFACE IMPORTED)
# Commands enter themselves, so nothing refers to them and the linker must be told to keep them.
target_link_libraries(drop7::drop7 INTERFACE
  -Wl,--whole-archive drop7_tools_commands -Wl,--no-whole-archive drop7::core)
