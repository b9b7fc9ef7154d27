drop7_library(USES nnue/published)
