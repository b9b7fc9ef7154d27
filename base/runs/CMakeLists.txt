drop7_library(COLD)
