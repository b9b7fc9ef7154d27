drop7_library(USES policy LINKS hwy::hwy)
