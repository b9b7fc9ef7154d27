drop7_library(study COLD USES drop7_d7p drop7_gates drop7_screen drop7_train)
target_link_libraries(drop7_study PRIVATE tomlplusplus::tomlplusplus)

# Only MPI's C interface is used, and only in one file.
option(DROP7_MPI "Let screens run under mpirun, if Open MPI is installed" ON)
if(DROP7_MPI)
  pkg_check_modules(mpi ompi-c)
endif()
if(DROP7_MPI AND mpi_FOUND)
  set_source_files_properties(ranks.cpp PROPERTIES COMPILE_DEFINITIONS "DROP7_MPI;OMPI_SKIP_MPICXX")
  target_include_directories(drop7_study SYSTEM PRIVATE ${mpi_INCLUDE_DIRS})
  target_link_libraries(drop7_study PRIVATE ${mpi_LINK_LIBRARIES})
endif()
