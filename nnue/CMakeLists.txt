drop7_library(USES policy)
