drop7_library(COLD LINKS SQLiteCpp)
