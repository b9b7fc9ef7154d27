drop7_library(COLD USES train analysis)
