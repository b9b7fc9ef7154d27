drop7_library(COLD USES study)
