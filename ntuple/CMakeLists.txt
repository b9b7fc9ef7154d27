drop7_library(ntuple USES drop7_store hwy::hwy)
set_source_files_properties(shared_tables.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
