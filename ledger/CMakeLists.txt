drop7_library(COLD LINKS SQLite::SQLite3)
