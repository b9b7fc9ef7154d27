drop7_library(COLD LINKS hwy::hwy Threads::Threads)
