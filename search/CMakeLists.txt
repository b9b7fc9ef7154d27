drop7_library(search USES
  drop7_game
  drop7_store
  drop7_ntuple
  drop7_nnue
  hwy::hwy)
# Wide vectors pass only between inlined functions, so their calling convention does not matter.
target_compile_options(drop7_search PRIVATE -Wno-psabi)
