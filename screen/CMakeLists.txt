drop7_library(COLD USES search gates records report)
