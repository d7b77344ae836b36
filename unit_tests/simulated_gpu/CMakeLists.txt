kbudget_test(unit.simulated_gpu NEEDS GTEST SIMULATED_GPU PROGRAM simulated_gpu_tests
  LIBRARIES kbudget::gtest_main kbudget::simulated_gpu
  SOURCES as_cuda_test.cpp containers_test.cpp events_test.cpp limits_test.cpp mixed_linking_test.cpp order_test.cpp
          own_callbacks_test.cpp range_kernels_test.cpp team_kernels_test.cpp thrust_test.cpp gpu_scenarios_test.cpp)

# Belos' own package file needs five more packages of Trilinos, and the test needs none of them.
if(KBUDGET_HAVE_TPETRA_NODE)
  find_library(KBUDGET_BELOS_LIBRARY NAMES trilinos_belos belos HINTS ${Tpetra_DIR}/../..)
  set(KBUDGET_HAVE_BELOS ${KBUDGET_BELOS_LIBRARY})
endif()
kbudget_test(unit.tpetra_node NEEDS GTEST MPI TPETRA_NODE BELOS RANKS 2 PROGRAM tpetra_node_tests
  LIBRARIES kbudget::gtest_main laplacian_on_gpu ${KBUDGET_BELOS_LIBRARY} SOURCES tpetra_node_test.cpp)
kbudget_test(unit.tpetra_node.gpu_aware NEEDS GTEST MPI TPETRA_NODE BELOS RANKS 2 PROGRAM tpetra_node_tests)
if(TARGET tpetra_node_tests)
  set_tests_properties(unit.tpetra_node.np2 PROPERTIES ENVIRONMENT TPETRA_ASSUME_GPU_AWARE_MPI=0)
  set_tests_properties(unit.tpetra_node.gpu_aware.np2 PROPERTIES ENVIRONMENT TPETRA_ASSUME_GPU_AWARE_MPI=1)
endif()
