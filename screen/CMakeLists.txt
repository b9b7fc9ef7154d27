drop7_library(screen USES drop7_store drop7_search SQLite::SQLite3)
