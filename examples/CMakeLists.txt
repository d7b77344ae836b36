# The manual quotes these programs, and ctest/docs_test.cpp checks that it does so truly.
add_compile_options(-g)

if(KBUDGET_HAVE_GTEST)
  add_executable(gtest_example gtest_example.cpp)
  target_link_libraries(gtest_example PRIVATE kbudget::gtest_main)
  gtest_discover_tests(gtest_example TEST_PREFIX example. TEST_FILTER Smoother.* DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 120)
  kbudget_add_test(NAME example.file UNIT_TEST COMMAND gtest_example --gtest_filter=Recorded*)
  set_tests_properties(example.file PROPERTIES TIMEOUT 120)
endif()

if(KBUDGET_HAVE_KOKKOS AND KBUDGET_HAVE_COMMAND)
  add_executable(smoother smoother_main.cpp)
  target_link_libraries(smoother PRIVATE Kokkos::kokkos)
endif()

kbudget_test(example.device NEEDS GTEST SIMULATED_DEVICE PROGRAM device_example SOURCES device_example.cpp
             LIBRARIES kbudget::gtest_main kbudget::simulated_device)
kbudget_test(example.halo NEEDS GTEST MPI RANKS 4 PROGRAM halo_example SOURCES halo_example.cpp
             LIBRARIES kbudget::gtest_main kbudget::mpi_calls)
kbudget_test(example.teuchos NEEDS TEUCHOS MPI RANKS 2 PROGRAM teuchos_example SOURCES teuchos_example.cpp
             LIBRARIES kbudget::teuchos)

add_subdirectory(tpetra_cg)
