drop7_library(COLD USES screen study/models)
