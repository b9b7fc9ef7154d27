drop7_library(COLD USES search play ledger)
