drop7_library(COLD USES search/named play/ledger play/saved)
