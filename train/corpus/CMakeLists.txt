drop7_library(USES train play/jobs)
set_source_files_properties(export.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # as npz.cpp is
