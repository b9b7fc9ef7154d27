drop7_library(COLD USES fair ntuple nnue d7p search/reference search/selective)
