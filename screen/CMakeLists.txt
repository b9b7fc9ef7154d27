drop7_library(COLD USES gates train/jobs screen/records)
