drop7_library(store COLD USES drop7_game OpenSSL::Crypto PkgConfig::zstd TBB::tbb Threads::Threads)
