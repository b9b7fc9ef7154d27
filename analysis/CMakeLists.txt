drop7_library(COLD USES search/named records)
drop7_embed_file(builtin_suite.cpp models/suite.csv.zst)
