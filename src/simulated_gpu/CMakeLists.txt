# The backend, for programs that use kbudget::SimulatedGPU beside the default execution space. A process must have one
# copy of it and one of Kokkos, so it is a shared library exactly if Kokkos is.
get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
string(REPLACE _LIBRARY "" kokkos_type ${kokkos_type})
if(NOT kokkos_type STREQUAL "SHARED")
  set(kokkos_type STATIC)
endif()
add_library(kbudget_simulated_gpu_runtime ${kokkos_type}
  driver.cpp execution_space.cpp fiber.cpp instance.cpp memory_spaces.cpp mixed_linking.cpp team_threads.cpp
  unique_token.cpp workers.cpp $<TARGET_OBJECTS:kbudget_tracking>)
# Unoptimized, it would call the program's instances of standard templates, and their accesses would count as a kernel's.
target_compile_options(kbudget_simulated_gpu_runtime PRIVATE -O2)
# The checked longjmp refuses a jump to another stack.
set_source_files_properties(fiber.cpp PROPERTIES COMPILE_OPTIONS -U_FORTIFY_SOURCE)
target_include_directories(kbudget_simulated_gpu_runtime PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(kbudget_simulated_gpu_runtime PUBLIC cxx_std_17)
target_link_libraries(kbudget_simulated_gpu_runtime PUBLIC Kokkos::kokkos PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# Lets a loaded tool and preloaded MPI wrappers find it.
target_link_options(kbudget_simulated_gpu_runtime INTERFACE LINKER:--undefined=kbudget_tracking)
kbudget_export_from_programs(kbudget_simulated_gpu_runtime kbudget_tracking)
kbudget_component(simulated_gpu_runtime kbudget_simulated_gpu_runtime)
add_subdirectory(tracking)

# Makes it the default execution space. Its headers must be found before Kokkos', whatever the order of the libraries:
# so their folder is given by -I, and Kokkos' are system folders.
set(as_default kbudget/simulated_gpu/as_default)
add_library(kbudget_simulated_gpu INTERFACE)
target_compile_definitions(kbudget_simulated_gpu INTERFACE KBUDGET_SIMULATED_GPU=1)
target_compile_options(kbudget_simulated_gpu INTERFACE
  $<BUILD_INTERFACE:-I${PROJECT_SOURCE_DIR}/include/${as_default}>
  $<INSTALL_INTERFACE:-I$<INSTALL_PREFIX>/${CMAKE_INSTALL_INCLUDEDIR}/${as_default}>)
target_include_directories(kbudget_simulated_gpu SYSTEM INTERFACE
  $<BUILD_INTERFACE:$<TARGET_PROPERTY:Kokkos::kokkoscore,INTERFACE_INCLUDE_DIRECTORIES>>)
target_link_libraries(kbudget_simulated_gpu INTERFACE kbudget_memory_tracking)
kbudget_component(simulated_gpu kbudget_simulated_gpu)

include(${PROJECT_SOURCE_DIR}/cmake/KbudgetMixedLinking.cmake)
kbudget_refuse_mixed_linking("${CMAKE_SOURCE_DIR}")

if(KBUDGET_HAVE_TPETRA_NODE)
  add_library(kbudget_tpetra_node INTERFACE)
  target_link_libraries(kbudget_tpetra_node INTERFACE kbudget_memory_tracking Tpetra::all_libs)
  if(KBUDGET_HAVE_MPI)
    # Hazards on several ranks need to see the buffers of MPI calls.
    target_link_libraries(kbudget_tpetra_node INTERFACE kbudget::mpi_calls)
  endif()
  kbudget_component(tpetra_node kbudget_tpetra_node)
endif()
