drop7_library(USES search stats base/runs)
