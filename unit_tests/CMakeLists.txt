# Unoptimized tests build several times faster; the examples cover optimized code.
add_compile_options(-O0 -g1)
include_directories(. ../src ../include)
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
endif()

kbudget_test(unit.core NEEDS GTEST PROGRAM core_tests LIBRARIES kbudget_core GTest::gtest_main
  SOURCES core/check_test.cpp core/fence_order_test.cpp core/pattern_test.cpp core/recorder_test.cpp
          core/selector_test.cpp core/steps_test.cpp core/symbols_test.cpp report/budget_document_test.cpp
          report/budget_update_test.cpp report/files_test.cpp report/profile_test.cpp)
kbudget_test(unit.reports NEEDS GTEST COMMAND PROGRAM report_tests LIBRARIES kbudget_reports GTest::gtest_main
  SOURCES report/process_report_test.cpp)

kbudget_test(unit.kokkos NEEDS GTEST PROGRAM kokkos_tests LIBRARIES kbudget::gtest_main
  SOURCES kokkos/counter_test.cpp kokkos/hooks_test.cpp kokkos/source_lines_test.cpp kokkos/tpetra_counters_test.cpp
          kokkos/trap_test.cpp testing/gtest_test.cpp)
kbudget_test(unit.simulated_device NEEDS GTEST SIMULATED_DEVICE PROGRAM simulated_device_tests
  LIBRARIES kbudget::gtest_main kbudget::simulated_device SOURCES kokkos/simulated_device_test.cpp)
kbudget_test(unit.against_tpetra NEEDS GTEST TPETRA MPI SIMULATED_DEVICE RANKS 1 2 4 PROGRAM against_tpetra_tests
  LIBRARIES kbudget::gtest_main kbudget::simulated_device laplacian SOURCES kokkos/against_tpetra_test.cpp)

kbudget_test(unit.mpi NEEDS GTEST MPI RANKS 1 4 32 PROGRAM mpi_tests
  LIBRARIES kbudget::gtest_main kbudget::mpi_calls ${CMAKE_DL_LIBS} SOURCES mpi/calls_test.cpp mpi/check_test.cpp)

if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  set(KBUDGET_HAVE_GPU TRUE)
endif()
kbudget_test(unit.gpu NEEDS GTEST GPU SIMULATED_DEVICE PROGRAM gpu_tests
  LIBRARIES kbudget::gtest kbudget::simulated_device SOURCES kokkos/gpu_test.cpp)
set_tests_properties(unit.gpu PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")

# Each public header compiles alone, in a file of its own.
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/kbudget/*.hpp)
if(KBUDGET_HAVE_KOKKOS)
  add_library(lone_headers OBJECT)
  set_target_properties(lone_headers PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(lone_headers PRIVATE kbudget::kbudget)
  foreach(header IN LISTS headers)
    get_filename_component(name ${header} NAME_WE)
    if(TARGET kbudget::${name})
      target_link_libraries(lone_headers PRIVATE kbudget::${name})
    elseif(name MATCHES "^(gtest|mpi|teuchos|simulated_device)$")
      continue()
    endif()
    file(CONFIGURE OUTPUT lone_${name}.cpp CONTENT "#include <${header}>\n")
    target_sources(lone_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lone_${name}.cpp)
  endforeach()
endif()
