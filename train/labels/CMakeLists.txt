drop7_library(USES train/value play/jobs)
