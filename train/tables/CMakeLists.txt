drop7_library(USES train/labels)

# Lets the update's division be vectorised; no value changes.
set(update_options -fno-trapping-math)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Prefetching for a write takes a line from other threads early. Older processors ignore it.
  list(APPEND update_options -mprfchw)
endif()
set_source_files_properties(shared_tables.cpp PROPERTIES COMPILE_OPTIONS "${update_options}"
  SKIP_PRECOMPILE_HEADERS ON)
