drop7_library(COLD LINKS TBB::tbb Threads::Threads)
