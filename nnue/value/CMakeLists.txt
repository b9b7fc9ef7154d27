drop7_library(USES nnue)
drop7_embed_file(builtin_network.cpp models/value.d7n)
