drop7_library(COLD USES policy)
