drop7_library(USES nnue LINKS ${CMAKE_DL_LIBS})
drop7_embed_file(shipped.cpp models/best.d7n)
set_property(SOURCE shipped.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS DROP7_INSTALL_PREFIX="${CMAKE_INSTALL_PREFIX}")
