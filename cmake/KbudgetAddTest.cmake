#[[
kbudget_add_test(NAME name BUDGET file [RANKS n] [MPI_CALLS] [TAGS key=value...] [WORKING_DIRECTORY folder]
                 COMMAND program argument...)
kbudget_add_test(NAME name UNIT_TEST [RANKS n] [WORKING_DIRECTORY folder] COMMAND program argument...)

Adds a CTest test that runs the program under `kbudget check`. `file` is relative to the current source folder, and
`program` may be a target. RANKS needs find_package(MPI). Building the target `kbudget_update` records all such files.

With UNIT_TEST the program runs by itself, in the current source folder unless another is named, and `kbudget_update`
records the files that it names in `budget_file()`.
#]]
function(kbudget_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "MPI_CALLS;UNIT_TEST" "NAME;BUDGET;RANKS;WORKING_DIRECTORY" "TAGS;COMMAND")
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND OR DEFINED arg_UNPARSED_ARGUMENTS
     OR (arg_UNIT_TEST AND (DEFINED arg_BUDGET OR DEFINED arg_TAGS OR arg_MPI_CALLS))
     OR NOT (arg_UNIT_TEST OR DEFINED arg_BUDGET))
    message(FATAL_ERROR "kbudget_add_test needs NAME, COMMAND, and either BUDGET or UNIT_TEST, but got: ${ARGV}")
  endif()
  if(NOT arg_UNIT_TEST AND NOT TARGET kbudget::command)
    message(FATAL_ERROR "kbudget_add_test needs the kbudget command, and this kbudget was built without it")
  endif()
  if(DEFINED arg_RANKS AND NOT MPIEXEC_EXECUTABLE)
    message(FATAL_ERROR "kbudget_add_test with RANKS needs MPIEXEC_EXECUTABLE; call find_package(MPI) first")
  endif()

  if(arg_UNIT_TEST)
    set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
    set(check "")
    set(update "${CMAKE_COMMAND}" -E env KBUDGET_UPDATE=1)
    set(needed "")
  else()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(budget "${arg_BUDGET}" ABSOLUTE)
    list(TRANSFORM arg_TAGS PREPEND "--tag=")
    set(check "$<TARGET_FILE:kbudget::command>" check "${budget}" ${arg_TAGS})
    if(arg_MPI_CALLS)
      list(APPEND check --mpi-calls)
    endif()
    set(update ${check} --update --)
    list(APPEND check --)
    set(needed kbudget::command)
  endif()
  if(DEFINED arg_WORKING_DIRECTORY)
    set(folder "${arg_WORKING_DIRECTORY}")
  endif()

  list(POP_FRONT arg_COMMAND program)
  if(TARGET "${program}")
    list(APPEND needed "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  if(DEFINED arg_RANKS)
    set(program "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${arg_RANKS} ${MPIEXEC_PREFLAGS} "${program}"
                ${MPIEXEC_POSTFLAGS})
  endif()

  add_test(NAME "${arg_NAME}" COMMAND ${check} ${program} ${arg_COMMAND} WORKING_DIRECTORY "${folder}")
  if(DEFINED arg_RANKS)
    set_tests_properties("${arg_NAME}" PROPERTIES PROCESSORS ${arg_RANKS})
  endif()

  # The hash keeps tests of one name in different folders apart.
  string(MD5 hash "${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}")
  string(SUBSTRING ${hash} 0 6 hash)
  string(MAKE_C_IDENTIFIER "kbudget_update_${arg_NAME}_${hash}" updater)
  add_custom_target(${updater} COMMAND ${update} ${program} ${arg_COMMAND} WORKING_DIRECTORY "${folder}"
                    USES_TERMINAL VERBATIM)
  if(needed)
    add_dependencies(${updater} ${needed})
  endif()
  if(NOT TARGET kbudget_update)
    add_custom_target(kbudget_update)
  endif()
  add_dependencies(kbudget_update ${updater})
endfunction()
