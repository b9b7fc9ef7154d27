drop7_library(gates COLD USES drop7_search drop7_train)
# The simulator is inlined there to be timed.
set_source_files_properties(bench.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
