drop7_library(COLD LINKS hwy::hwy Threads::Threads TBB::tbb Boost::context)

# Only MPI's C interface is used, and only in one file.
option(DROP7_MPI "Let games and training spread under mpirun, if Open MPI is installed" ON)
if(DROP7_MPI)
  pkg_check_modules(mpi ompi-c>=4.1)
endif()
if(DROP7_MPI AND mpi_FOUND)
  set_source_files_properties(ranks.cpp PROPERTIES COMPILE_DEFINITIONS "DROP7_MPI;OMPI_SKIP_MPICXX")
  target_include_directories(drop7_base_runtime SYSTEM PRIVATE ${mpi_INCLUDE_DIRS})
  target_link_libraries(drop7_base_runtime PRIVATE ${mpi_LINK_LIBRARIES})
endif()
