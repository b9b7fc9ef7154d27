drop7_library(COLD USES tools/cli)
set_target_properties(drop7_tools_commands PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
# The simulator is inlined there to be timed.
set_source_files_properties(speeds.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
  SKIP_PRECOMPILE_HEADERS ON)
