drop7_library(COLD USES screen web/pages)
