drop7_library(USES search ntuple)
