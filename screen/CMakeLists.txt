drop7_library(COLD USES checks train screen/records)
