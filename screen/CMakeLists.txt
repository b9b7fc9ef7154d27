drop7_library(screen USES drop7_store $<TARGET_NAME_IF_EXISTS:drop7_search> SQLite::SQLite3)
