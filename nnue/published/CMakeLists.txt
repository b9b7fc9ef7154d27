drop7_library(USES nnue)
