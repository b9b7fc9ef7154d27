drop7_library(study COLD USES drop7_d7p drop7_gates drop7_screen drop7_train)
