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

#[[
kbudget_discover_tests(target RANKS n... [argument of gtest_discover_tests...])

Adds each test of a GoogleTest program to CTest once for each number of ranks. The names of the tests and of a TEST_LIST
end in `.np<n>`. The tests are listed without the launcher. It needs find_package(MPI).
#]]
function(kbudget_discover_tests target)
  # Any keyword of gtest_discover_tests, in any CMake, ends the numbers after RANKS.
  set(ranks "")
  set(others "")
  set(is_in_ranks FALSE)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TEST_SUFFIX;TEST_LIST" "")
  foreach(word IN LISTS arg_UNPARSED_ARGUMENTS)
    if(word STREQUAL "RANKS")
      set(is_in_ranks TRUE)
    elseif(is_in_ranks AND word MATCHES "^[1-9][0-9]*$")
      list(APPEND ranks ${word})
    elseif(is_in_ranks AND NOT word MATCHES "^[A-Z_]+$")
      message(FATAL_ERROR "kbudget_discover_tests needs numbers above 0 after RANKS, but got: ${word}")
    else()
      set(is_in_ranks FALSE)
      string(REPLACE ";" "\\;" word "${word}")
      list(APPEND others "${word}")
    endif()
  endforeach()
  if(NOT TARGET "${target}" OR NOT ranks)
    message(FATAL_ERROR "kbudget_discover_tests needs a target and RANKS, but got: ${ARGV}")
  endif()
  if(NOT MPIEXEC_EXECUTABLE)
    message(FATAL_ERROR "kbudget_discover_tests needs MPIEXEC_EXECUTABLE; call find_package(MPI) first")
  endif()

  # Policy CMP0158 came with TEST_LAUNCHER, and has CMake ignore the emulator in a native build.
  set(property TEST_LAUNCHER)
  if(CMAKE_VERSION VERSION_LESS 3.29)
    set(property CROSSCOMPILING_EMULATOR)
  endif()
  get_property(before TARGET ${target} PROPERTY ${property})
  include(GoogleTest)
  foreach(count IN LISTS ranks)
    _kbudget_shell_words(launcher "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${count} ${MPIEXEC_PREFLAGS})
    _kbudget_shell_words(after_program ${MPIEXEC_POSTFLAGS})
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.np${count}.sh")
    file(GENERATE OUTPUT "${script}" CONTENT "#!/bin/sh
for word; do [ \"$word\" != --gtest_list_tests ] || exec \"$@\"; done
program=$1
shift
exec ${launcher} \"$program\" ${after_program} \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    set(test_list "")
    if(DEFINED arg_TEST_LIST)
      set(test_list TEST_LIST ${arg_TEST_LIST}.np${count})
    endif()
    set_property(TARGET ${target} PROPERTY ${property} "${script}" ${before})
    gtest_discover_tests(${target} PROPERTIES PROCESSORS ${count} TEST_SUFFIX "${arg_TEST_SUFFIX}.np${count}"
                         ${test_list} ${others})
  endforeach()
  set_property(TARGET ${target} PROPERTY ${property} ${before})
endfunction()

function(_kbudget_shell_words result)
  set(text "")
  foreach(word IN LISTS ARGN)
    string(REPLACE "'" "'\\''" word "${word}")
    string(APPEND text " '${word}'")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/KbudgetGateTests.cmake")
