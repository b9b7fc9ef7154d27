drop7_library(gates COLD USES drop7_search $<TARGET_NAME_IF_EXISTS:drop7_train>)
