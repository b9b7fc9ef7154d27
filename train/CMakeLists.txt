drop7_library(COLD USES search/named play play/ledger base/pages)
