drop7_library(COLD USES analysis)
