drop7_library(COLD USES search/named gates records report)
