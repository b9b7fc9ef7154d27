drop7_library(USES nnue LINKS ${CMAKE_DL_LIBS})
drop7_embed_file(builtin_network.cpp models/best.d7n)
set_source_files_properties(shipped.cpp PROPERTIES
  COMPILE_DEFINITIONS DROP7_INSTALL_PREFIX="${CMAKE_INSTALL_PREFIX}")
