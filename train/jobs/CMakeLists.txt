drop7_library(COLD USES train/tables train/survival)
