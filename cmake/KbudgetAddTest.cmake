#[[
kbudget_add_test(NAME name BUDGET file [RANKS n] [MPI_CALLS] [TAGS key=value...] [WORKING_DIRECTORY folder]
                 COMMAND program argument...)

Adds a CTest test that runs the program under `kbudget check`. `file` is relative to the current source folder, and
`program` may be a target. RANKS needs find_package(MPI). Building the target `kbudget_update` records all such files.
#]]
function(kbudget_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "MPI_CALLS" "NAME;BUDGET;RANKS;WORKING_DIRECTORY" "TAGS;COMMAND")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_BUDGET OR NOT DEFINED arg_COMMAND OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kbudget_add_test needs NAME, BUDGET and COMMAND, but got: ${ARGV}")
  endif()
  if(NOT TARGET kbudget::command)
    message(FATAL_ERROR "kbudget_add_test needs the kbudget command, which was built without CLI11 and nlohmann/json")
  endif()
  if(DEFINED arg_RANKS AND NOT MPIEXEC_EXECUTABLE)
    message(FATAL_ERROR "kbudget_add_test with RANKS needs MPIEXEC_EXECUTABLE; call find_package(MPI) first")
  endif()
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  get_filename_component(budget "${arg_BUDGET}" ABSOLUTE)

  list(POP_FRONT arg_COMMAND program)
  set(needed kbudget::command)
  if(TARGET "${program}")
    list(APPEND needed "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  if(DEFINED arg_RANKS)
    set(program "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${arg_RANKS} ${MPIEXEC_PREFLAGS} "${program}"
                ${MPIEXEC_POSTFLAGS})
  endif()
  list(TRANSFORM arg_TAGS PREPEND "--tag=")
  set(check "$<TARGET_FILE:kbudget::command>" check "${budget}" ${arg_TAGS})
  if(arg_MPI_CALLS)
    list(APPEND check --mpi-calls)
  endif()

  add_test(NAME "${arg_NAME}" COMMAND ${check} -- ${program} ${arg_COMMAND} WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}")
  if(DEFINED arg_RANKS)
    set_tests_properties("${arg_NAME}" PROPERTIES PROCESSORS ${arg_RANKS})
  endif()

  # The hash keeps tests of one name in different folders apart.
  string(MD5 hash "${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}")
  string(SUBSTRING ${hash} 0 6 hash)
  string(MAKE_C_IDENTIFIER "kbudget_update_${arg_NAME}_${hash}" updater)
  add_custom_target(${updater} COMMAND ${check} --update -- ${program} ${arg_COMMAND}
                    WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}" USES_TERMINAL VERBATIM)
  add_dependencies(${updater} ${needed})
  if(NOT TARGET kbudget_update)
    add_custom_target(kbudget_update)
  endif()
  add_dependencies(kbudget_update ${updater})
endfunction()
