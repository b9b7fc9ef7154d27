drop7_library(COLD USES play/jobs)
drop7_embed_file(suite.cpp models/suite.csv.zst)
