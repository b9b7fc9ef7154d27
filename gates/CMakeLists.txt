drop7_library(COLD USES gates/plain train/tables train/value train/survival)
