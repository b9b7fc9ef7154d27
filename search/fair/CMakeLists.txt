drop7_library(USES search)
