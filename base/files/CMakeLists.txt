drop7_library(COLD LINKS OpenSSL::Crypto PkgConfig::zstd PkgConfig::archive)
# Apart, so that query_move starts without loading libarchive.
set_source_files_properties(npz.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
