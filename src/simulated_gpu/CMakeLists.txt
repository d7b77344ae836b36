# The driver, which knows nothing of Kokkos. A process must have one copy of it, so it is always a shared library.
add_library(kbudget_simulated_gpu_driver SHARED
  fiber.cpp instance.cpp launches.cpp life_cycle.cpp memory.cpp mixed_linking.cpp scheduler.cpp scratch.cpp
  streams.cpp team_turns.cpp views.cpp
  cuda/device.cpp cuda/errors.cpp cuda/memory_calls.cpp cuda/mpi_support.cpp cuda/stream_calls.cpp
  $<TARGET_OBJECTS:kbudget_sanitizer>)
# Unoptimized, it would call the program's instances of standard templates, and their accesses would count as a kernel's.
target_compile_options(kbudget_simulated_gpu_driver PRIVATE -O2)
# The checked longjmp refuses a jump to another stack.
set_source_files_properties(fiber.cpp scheduler.cpp PROPERTIES COMPILE_OPTIONS -U_FORTIFY_SOURCE)
target_include_directories(kbudget_simulated_gpu_driver INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(kbudget_simulated_gpu_driver PUBLIC cxx_std_17)
target_link_libraries(kbudget_simulated_gpu_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
kbudget_component(simulated_gpu_driver kbudget_simulated_gpu_driver)

# Lets a program and kbudget both have Kokkos' callbacks.
set(setter_list ../counting/callback_setters.def ../counting/callback_keeper.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${setter_list})
set(setters "")
foreach(file IN LISTS setter_list)
  file(READ ${file} text)
  string(REGEX MATCHALL "_ZN6Kokkos[A-Za-z0-9_]+" symbols "${text}")
  list(APPEND setters ${symbols})
endforeach()
list(FILTER setters EXCLUDE REGEX set_init_callback)
list(GET setters -1 getter)
list(JOIN setters ",--wrap=" setters)
add_library(kbudget_callback_setters STATIC callback_setters.cpp)
# Its functions have the ABI of Kokkos', but not their C++ types, which UBSan would compare.
target_compile_options(kbudget_callback_setters PRIVATE -fno-lto $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
target_link_libraries(kbudget_callback_setters PUBLIC kbudget_simulated_gpu_driver)
target_link_options(kbudget_callback_setters INTERFACE -Wl,--wrap=${setters},--undefined=__wrap_${getter})
kbudget_export_from_programs(kbudget_callback_setters ${getter})
kbudget_component(callback_setters kbudget_callback_setters)

add_subdirectory(../sanitizer sanitizer)

# For programs that use kbudget::SimulatedGPU beside the default execution space.
add_library(kbudget_simulated_gpu_runtime INTERFACE)
target_link_libraries(kbudget_simulated_gpu_runtime INTERFACE kbudget_callback_setters)
kbudget_component(simulated_gpu_runtime kbudget_simulated_gpu_runtime)

# Makes it the default execution space. The package gives it the flags for that, which depend on the project's Kokkos.
add_library(kbudget_simulated_gpu INTERFACE)
target_link_libraries(kbudget_simulated_gpu INTERFACE kbudget_memory_tracking kbudget_simulated_gpu_runtime)
kbudget_component(simulated_gpu kbudget_simulated_gpu)

if(NOT KBUDGET_HAVE_SIMULATED_GPU)
  return()
endif()
target_link_libraries(kbudget_simulated_gpu_runtime INTERFACE Kokkos::kokkos)
kbudget_make_default_space(kbudget_simulated_gpu)
include(${PROJECT_SOURCE_DIR}/cmake/KbudgetMixedLinking.cmake)
kbudget_refuse_mixed_linking("${CMAKE_SOURCE_DIR}")

# A Makefile cannot write the headers for its Kokkos, so those for kbudget's own are installed.
set(headers ${PROJECT_BINARY_DIR}/include/kbudget/simulated_gpu)
kbudget_write_kokkos_wrappers(${headers}/wrappers)
kbudget_write_cuda_headers(${headers}/as_cuda)
set(headers "\${includedir}/kbudget/simulated_gpu")
set_property(GLOBAL PROPERTY KBUDGET_DEFAULT_SPACE_FLAGS -I${headers}/wrappers -I${headers}/as_default -I${headers}/as_cuda
             -Wno-return-type)

if(KBUDGET_HAVE_TPETRA_NODE)
  add_library(kbudget_tpetra_node INTERFACE)
  target_link_libraries(kbudget_tpetra_node INTERFACE kbudget_memory_tracking Tpetra::all_libs)
  if(KBUDGET_HAVE_MPI)
    # Hazards on several ranks need to see the buffers of MPI calls.
    target_link_libraries(kbudget_tpetra_node INTERFACE kbudget::mpi_calls)
  endif()
  kbudget_component(tpetra_node kbudget_tpetra_node)
endif()
