# CTest reads this before the tests that kbudget_gate_tests() covers.

# Under `kbudget check ... -- ctest`, that check counts them.
if("$ENV{KBUDGET_SUITE}" STREQUAL "on")
  return()
endif()

# The chosen configuration's command, or else any that is built. CTest takes a configuration in any case, or none.
foreach(kbudget_configuration IN ITEMS "${kbudget_chosen_configuration}" ${kbudget_configurations})
  string(TOLOWER "${kbudget_configuration}" kbudget_configuration)
  if(NOT EXISTS "${kbudget_command}")
    include("${kbudget_script}-${kbudget_configuration}.cmake" OPTIONAL)
  endif()
endforeach()
list(PREPEND kbudget_check "${kbudget_command}")

# Each run of CTest has a folder of its own, so that the gate never judges the reports of an earlier one.
string(TIMESTAMP kbudget_time %s)
string(RANDOM kbudget_run)
set(kbudget_reports "${kbudget_all_reports}/${kbudget_time}-${kbudget_run}")

# The tests inherit CTest's environment. If this fails, so does the gate, and says why.
execute_process(COMMAND ${kbudget_check} --print-environment --output "${kbudget_reports}"
                OUTPUT_VARIABLE kbudget_variables RESULT_VARIABLE kbudget_status ERROR_QUIET)
if(kbudget_status EQUAL 0)
  string(JSON kbudget_count LENGTH "${kbudget_variables}")
  math(EXPR kbudget_last "${kbudget_count} - 1")
  foreach(kbudget_index RANGE ${kbudget_last})
    string(JSON kbudget_name MEMBER "${kbudget_variables}" ${kbudget_index})
    string(JSON kbudget_value GET "${kbudget_variables}" ${kbudget_name})
    set(ENV{${kbudget_name}} "${kbudget_value}")
  endforeach()
endif()

# Whoever chooses tests on CTest's command line runs a subset on purpose. But a gate that failed reruns with all tests.
file(STRINGS /proc/self/cmdline kbudget_choices REGEX "^(-[RELI]|--(tests-|exclude-|label-|rerun-failed|stop-on-failure))")
set(kbudget_fixtures FIXTURES_REQUIRED kbudget_gate)
if(kbudget_choices MATCHES "--rerun-failed" AND EXISTS "${kbudget_failed_tests}")
  file(STRINGS "${kbudget_failed_tests}" kbudget_gate_failed REGEX ":kbudget_gate$")
endif()
if(kbudget_gate_failed)
  list(APPEND kbudget_fixtures FIXTURES_SETUP kbudget_all_tests)
elseif(kbudget_choices OR "$ENV{KBUDGET_SUBSET}")
  list(APPEND kbudget_check --subset)
  set(kbudget_skip SKIP_REGULAR_EXPRESSION "cannot be trusted: (no report was written|nothing was checked|.* every test was skipped)")
endif()

add_test(kbudget_clear sh -c [[rm -rf "$0" && mkdir -p "$1"]] "${kbudget_all_reports}" "${kbudget_reports}")
add_test(kbudget_gate ${kbudget_check} --reports "${kbudget_reports}" --after-ctest)
set_tests_properties(kbudget_clear PROPERTIES FIXTURES_SETUP kbudget_gate)
set_tests_properties(kbudget_gate PROPERTIES FIXTURES_CLEANUP kbudget_gate FIXTURES_REQUIRED kbudget_all_tests ${kbudget_skip})

# Only here are discovered tests known, so each test joins the fixture as it is added.
function(add_test name)
  set(words "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    string(APPEND words " \"\${ARGV${index}}\"")
  endforeach()
  cmake_language(EVAL CODE "_add_test(${words})")
  set_tests_properties("${name}" PROPERTIES ${kbudget_fixtures})
endfunction()
