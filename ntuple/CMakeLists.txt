drop7_library(ntuple USES drop7_store hwy::hwy)
