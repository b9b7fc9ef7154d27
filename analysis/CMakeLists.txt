drop7_library(COLD USES search/named play/ledger play/saved base/runs)
drop7_embed_file(builtin_suite.cpp models/suite.csv.zst)
