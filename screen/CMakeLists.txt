drop7_library(COLD USES gates screen/records)
