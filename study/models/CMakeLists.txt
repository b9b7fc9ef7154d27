drop7_library(COLD USES gates train/jobs train/corpus screen/records)
