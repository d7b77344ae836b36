if(KBUDGET_TEST_ALL)
  kbudget_test(unit.sanitizer NEEDS GTEST SIMULATED_GPU PROGRAM sanitizer_tests
    LIBRARIES kbudget::simulated_gpu_driver GTest::gtest_main SOURCES access_cells_test.cpp byte_map_test.cpp
    checker_test.cpp scanf_targets_test.cpp unfinished_work_test.cpp)
endif()

get_property(flags GLOBAL PROPERTY KBUDGET_TRACKING_FLAGS)
if(flags)
  set(KBUDGET_HAVE_MEMORY_TRACKING TRUE)
endif()
add_library(prebuilt_library STATIC EXCLUDE_FROM_ALL prebuilt_library.cpp)
set(programs atomic_order_test.cpp atomics_test.cpp cuda_order_test.cpp invalid_memory_test.cpp kernel_races_test.cpp
    kinds_of_access_test.cpp long_runs_test.cpp races_test.cpp random_kernels_test.cpp random_programs_test.cpp
    stale_test.cpp teams_test.cpp
    uninitialized_test.cpp waste_test.cpp wrong_side_test.cpp)
kbudget_test(unit.hazards NEEDS GTEST MEMORY_TRACKING PROGRAM hazards_tests
  LIBRARIES kbudget::gtest_main kbudget::simulated_gpu prebuilt_library SOURCES ${programs})
# The optimizer changes which accesses a program makes.
kbudget_test(unit.hazards_optimized NEEDS GTEST MEMORY_TRACKING PROGRAM optimized_hazards_tests
  LIBRARIES kbudget::gtest_main kbudget::simulated_gpu prebuilt_library SOURCES ${programs})
if(TARGET optimized_hazards_tests)
  target_compile_options(optimized_hazards_tests PRIVATE -O2)
  set_target_properties(optimized_hazards_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
kbudget_test(unit.mpi_hazards NEEDS GTEST MEMORY_TRACKING MPI RANKS 1 3 PROGRAM mpi_hazards_tests
  LIBRARIES kbudget::gtest_main kbudget::simulated_gpu kbudget::mpi_calls SOURCES mpi_buffers_test.cpp
  mpi_datatypes_test.cpp mpi_files_test.cpp mpi_requests_test.cpp mpi_windows_test.cpp)
if(TARGET mpi_hazards_tests)
  # With the hooks that UCX puts on mmap by default, which scripts/environment turns off.
  set_tests_properties(unit.mpi_hazards.np3 PROPERTIES ENVIRONMENT UCX_MEM_MMAP_HOOK_MODE=bistro)
endif()
