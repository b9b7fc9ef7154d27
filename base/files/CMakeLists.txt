drop7_library(COLD LINKS OpenSSL::Crypto PkgConfig::zstd PkgConfig::archive)
