drop7_library(COLD USES play play/ledger)
