drop7_library(USES train/network train/corpus)
