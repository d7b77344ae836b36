# The build tree has the layout of an installation, so that the command finds its libraries the same way in both.
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin/${library_folder}>)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
list(APPEND CMAKE_INSTALL_RPATH $ORIGIN)

configure_file(../include/kbudget/version.hpp.in ${PROJECT_BINARY_DIR}/include/kbudget/version.hpp)
include_directories(. ../include ${PROJECT_BINARY_DIR}/include)
# It builds several times faster. Tools that read the compile commands need one for each file.
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS AND NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
endif()
add_compile_options(-fno-semantic-interposition)
if(KBUDGET_STRICT)
  add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wpedantic -Werror)
endif()

# Makes `target` the package's component `name`, known as kbudget::<name> here too.
function(kbudget_component name target)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(kbudget::${name} ALIAS ${target})
  else()
    add_library(kbudget::${name} ALIAS ${target})
  endif()
  if(type STREQUAL "SHARED_LIBRARY")
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  endif()
  set_property(GLOBAL APPEND PROPERTY KBUDGET_COMPONENTS ${name})
  set_property(GLOBAL PROPERTY KBUDGET_TARGET_${name} ${target})
endfunction()

# What the library, the loadable tool and the command share. It needs neither Kokkos nor MPI.
add_library(kbudget_core OBJECT
  core/budget.cpp core/call_stack.cpp core/check.cpp core/columns.cpp core/counts.cpp core/event.cpp core/evidence.cpp
  core/fence_order.cpp core/judge.cpp core/kokkos_names.cpp core/listeners.cpp core/matcher.cpp core/memory_ledger.cpp
  core/mpi_events.cpp core/mpi_names.cpp
  core/node_tree.cpp core/number_set.cpp core/pattern.cpp core/query.cpp core/ranks.cpp
  core/reading.cpp core/recorder.cpp core/row_selector.cpp core/selector.cpp core/snapshot.cpp core/source_lines.cpp
  core/stable_label.cpp core/stack_sampler.cpp core/survey.cpp core/symbols.cpp core/table.cpp core/text.cpp
  core/thread_log.cpp core/tripwire.cpp core/visit_series.cpp
  report/budget_document.cpp report/budget_editor.cpp report/budget_file.cpp report/budget_update.cpp report/census.cpp
  report/configuration.cpp report/files.cpp report/profile.cpp report/profile_text.cpp report/report.cpp
  report/record_sections.cpp report/scanner.cpp report/selector_parser.cpp)
target_compile_features(kbudget_core PUBLIC cxx_std_17)
set(core_libraries Threads::Threads ${CMAKE_DL_LIBS})
if(KBUDGET_HAVE_LIBBACKTRACE)
  set_source_files_properties(core/symbols.cpp PROPERTIES COMPILE_DEFINITIONS KBUDGET_WITH_LIBBACKTRACE)
  list(APPEND core_libraries ${kbudget_libbacktrace})
  if(KBUDGET_LIBBACKTRACE_INCLUDE_DIR)
    target_include_directories(kbudget_core SYSTEM PRIVATE ${KBUDGET_LIBBACKTRACE_INCLUDE_DIR})
  endif()
endif()
target_link_libraries(kbudget_core PUBLIC ${core_libraries})

if(KBUDGET_HAVE_KOKKOS)
  add_library(kbudget $<TARGET_OBJECTS:kbudget_core>
    kokkos/counter.cpp kokkos/hooks.cpp kokkos/session.cpp kokkos/tpetra_counters.cpp kokkos/trap.cpp)
  target_include_directories(kbudget PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(kbudget PUBLIC cxx_std_17)
  target_link_libraries(kbudget PUBLIC Kokkos::kokkos PRIVATE ${core_libraries})
  kbudget_component(kbudget kbudget)
endif()

if(KBUDGET_HAVE_SIMULATED_DEVICE)
  add_library(kbudget_simulated_device kokkos/simulated_device.cpp)
  target_link_libraries(kbudget_simulated_device PUBLIC kbudget)
  kbudget_component(simulated_device kbudget_simulated_device)
endif()

if(KBUDGET_HAVE_MPI)
  add_compile_definitions(OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  add_library(kbudget_mpi_calls STATIC mpi/calls.cpp mpi/message_sizes.cpp)
  target_compile_features(kbudget_mpi_calls PRIVATE cxx_std_17)
  target_link_libraries(kbudget_mpi_calls PUBLIC MPI::MPI_CXX)
  # Takes the wrappers whatever the order of libraries, and lets a loaded tool find them.
  target_link_options(kbudget_mpi_calls INTERFACE
    LINKER:--undefined=kbudget_mpi_subscribe LINKER:--export-dynamic-symbol=kbudget_mpi_subscribe
    LINKER:--export-dynamic-symbol=kbudget_mpi_observed)
  kbudget_component(mpi_calls kbudget_mpi_calls)
endif()

if(KBUDGET_HAVE_MPI AND KBUDGET_HAVE_KOKKOS)
  add_library(kbudget_mpi mpi/check.cpp mpi/comm_ranks.cpp mpi/report.cpp)
  target_compile_definitions(kbudget_mpi PUBLIC KBUDGET_WITH_MPI)
  target_link_libraries(kbudget_mpi PUBLIC kbudget MPI::MPI_CXX)
  kbudget_component(mpi kbudget_mpi)
endif()

if(KBUDGET_HAVE_GTEST)
  add_library(kbudget_gtest INTERFACE)
  target_link_libraries(kbudget_gtest INTERFACE kbudget GTest::gtest)
  kbudget_component(gtest kbudget_gtest)

  add_library(kbudget_gtest_main STATIC testing/gtest_main.cpp testing/result_file.cpp)
  target_link_libraries(kbudget_gtest_main PUBLIC kbudget_gtest)
  if(KBUDGET_HAVE_MPI)
    target_sources(kbudget_gtest_main PRIVATE testing/rank_merger.cpp)
    target_link_libraries(kbudget_gtest_main PUBLIC kbudget_mpi)
  endif()
  kbudget_component(gtest_main kbudget_gtest_main)
endif()

if(KBUDGET_HAVE_TEUCHOS)
  add_library(kbudget_teuchos testing/teuchos.cpp)
  target_link_libraries(kbudget_teuchos PUBLIC kbudget TeuchosComm::all_libs)
  if(KBUDGET_HAVE_MPI)
    target_link_libraries(kbudget_teuchos PUBLIC kbudget_mpi)
  endif()
  kbudget_component(teuchos kbudget_teuchos)
endif()

if(KBUDGET_HAVE_COMMAND)
  # An archive, so that the tool and the command each take only what they use.
  add_library(kbudget_reports STATIC report/json_text.cpp report/profile_json.cpp report/report_reader.cpp
    report/report_writer.cpp tool/hardware_counters.cpp)
  target_link_libraries(kbudget_reports PUBLIC kbudget_core nlohmann_json::nlohmann_json)
  if(KBUDGET_HAVE_PAPI)
    target_compile_definitions(kbudget_reports PRIVATE KBUDGET_WITH_PAPI)
    target_include_directories(kbudget_reports SYSTEM PRIVATE ${KBUDGET_PAPI_INCLUDE_DIR})
    target_link_libraries(kbudget_reports PRIVATE ${KBUDGET_PAPI_LIBRARY})
  endif()

  add_library(kbudget_tool MODULE tool/entry_points.cpp tool/launcher.cpp tool/next_tool.cpp tool/process_counter.cpp
    tool/theft.cpp tool/timeline.cpp)
  target_link_libraries(kbudget_tool PRIVATE kbudget_reports)
  # It must never be unloaded, since threads that end call into it.
  target_link_options(kbudget_tool PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/tool/exports.map
    LINKER:-Bsymbolic LINKER:-z,nodelete)

  add_executable(kbudget_command cli/check_command.cpp cli/child.cpp cli/ci_output.cpp cli/counted_run.cpp
    cli/diff_command.cpp cli/main.cpp cli/report_set.cpp cli/show_command.cpp)
  set_target_properties(kbudget_command PROPERTIES OUTPUT_NAME kbudget)
  target_compile_definitions(kbudget_command PRIVATE KBUDGET_LIBRARY_FOLDER="${library_folder}")
  target_link_libraries(kbudget_command PRIVATE kbudget_reports CLI11::CLI11)
  add_dependencies(kbudget_command kbudget_tool)
  kbudget_component(command kbudget_command)

  if(KBUDGET_HAVE_MPI)
    add_library(kbudget_mpi_preload MODULE mpi/calls.cpp mpi/message_sizes.cpp)
    target_compile_features(kbudget_mpi_preload PRIVATE cxx_std_17)
    target_link_libraries(kbudget_mpi_preload PRIVATE MPI::MPI_CXX)
    add_dependencies(kbudget_command kbudget_mpi_preload)
  endif()
endif()
