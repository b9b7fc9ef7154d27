drop7_library(train USES drop7_screen drop7_search drop7_store hwy::hwy)
