drop7_library(COLD USES checks train/jobs train/corpus screen/records)
