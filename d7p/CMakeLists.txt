drop7_library(d7p COLD USES drop7_search drop7_store)
