drop7_library(COLD USES gates train screen/records)
