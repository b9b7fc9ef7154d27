drop7_library(USES nnue)
drop7_embed_file(builtin_network.cpp models/value.d7n)
drop7_embed_file(best_network.cpp models/best.d7n)
