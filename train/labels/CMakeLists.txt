drop7_library(USES train/value)
