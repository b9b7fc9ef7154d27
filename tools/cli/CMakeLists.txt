drop7_library(COLD USES analysis/jobs web/server study train/tune)
target_link_libraries(drop7_tools_cli PRIVATE CLI11::CLI11)
# CLI11 is slow to optimise.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
