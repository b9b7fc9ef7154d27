drop7_library(COLD USES play)
