drop7_library(COLD USES search/named)
