kbudget_test(example.demo NEEDS TPETRA MPI RANKS 4 PROGRAM demo SOURCES demo.cpp
             LIBRARIES laplacian kbudget::mpi kbudget::mpi_calls)
kbudget_can_test(can_gate example.gate NEEDS TPETRA MPI COMMAND)

if(KBUDGET_HAVE_TPETRA AND KBUDGET_HAVE_MPI)
  add_library(laplacian STATIC laplacian.cpp)
  target_include_directories(laplacian PUBLIC .)
  target_link_libraries(laplacian PUBLIC Tpetra::all_libs MPI::MPI_CXX)
endif()

if(can_gate)
  add_executable(solver solver.cpp)
  target_link_libraries(solver PRIVATE laplacian)
  kbudget_add_test(NAME example.gate BUDGET solver.budget RANKS 4 COMMAND solver)
  set_tests_properties(example.gate PROPERTIES TIMEOUT 120)
endif()
