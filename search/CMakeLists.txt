drop7_library(search USES
  drop7_game
  drop7_store
  $<TARGET_NAME_IF_EXISTS:drop7_ntuple>
  $<TARGET_NAME_IF_EXISTS:drop7_nnue>
  hwy::hwy)
# Wide vectors pass only between inlined functions, so their calling convention does not matter.
target_compile_options(drop7_search PRIVATE -Wno-psabi)
