drop7_library(COLD USES checks/plain train/tables train/value train/survival)
