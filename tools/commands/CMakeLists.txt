drop7_library(COLD USES tools/cli)
# The simulator is inlined there to be timed.
set_source_files_properties(speeds.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
