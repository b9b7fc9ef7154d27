drop7_library(search USES
  drop7_game
  drop7_store
  $<TARGET_NAME_IF_EXISTS:drop7_ntuple>
  $<TARGET_NAME_IF_EXISTS:drop7_nnue>
  hwy::hwy)
