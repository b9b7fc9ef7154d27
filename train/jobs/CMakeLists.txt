drop7_library(COLD USES train/tables train/labels train/survival)
