drop7_library(LINKS fmt::fmt)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS DROP7_VERSION="${PROJECT_VERSION}")
