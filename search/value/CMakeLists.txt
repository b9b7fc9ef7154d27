drop7_library(USES search nnue/value)
