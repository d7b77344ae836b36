# What kbudget's own tests, examples and benchmarks share.

include(GoogleTest)

option(KBUDGET_TEST_ALL "Also run the tests whose results do not depend on the build of Kokkos" ON)

macro(kbudget_find_tpetra)
  kbudget_find_trilinos(Tpetra::all_libs Tpetra)
endmacro()

macro(kbudget_find_benchmark)
  kbudget_find(benchmark::benchmark benchmark CONFIG)
endmacro()

macro(kbudget_find_catch2)
  set(kbudget_catch2 Catch2::Catch2)
  kbudget_find(Catch2::Catch2 Catch2 3 CONFIG)
endmacro()

macro(kbudget_find_doctest)
  set(kbudget_doctest doctest::doctest)
  kbudget_find(doctest::doctest doctest CONFIG)
endmacro()

macro(kbudget_find_boost)
  set(kbudget_boost Boost::unit_test_framework)
  kbudget_find(Boost::unit_test_framework Boost CONFIG COMPONENTS unit_test_framework)
endmacro()

find_program(KBUDGET_PATCH patch)
set(KBUDGET_HAVE_PATCH ${KBUDGET_PATCH})
kbudget_part(CATCH2 "the Catch2 example")
kbudget_part(DOCTEST "the doctest example")
kbudget_part(BOOST "the Boost.Test example")
kbudget_part(TPETRA "the Tpetra demo and comparisons")
kbudget_part(BENCHMARK "the benchmarks")

# kbudget_can_test(result name NEEDS part...): if a part is missing, adds a test that says so and is skipped.
function(kbudget_can_test result name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" NEEDS)
  set(${result} TRUE PARENT_SCOPE)
  foreach(part IN LISTS arg_NEEDS)
    if(NOT KBUDGET_HAVE_${part})
      add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: this build lacks ${part}")
      set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
      set(${result} FALSE PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Builds a program if it has SOURCES, and runs it as a test, once for each number of RANKS.
function(kbudget_test name)
  cmake_parse_arguments(arg "" "PROGRAM" "NEEDS;RANKS;SOURCES;LIBRARIES;ARGUMENTS" ${ARGN})
  kbudget_can_test(possible ${name} NEEDS ${arg_NEEDS})
  if(NOT possible)
    return()
  endif()
  if(arg_SOURCES)
    add_executable(${arg_PROGRAM} ${arg_SOURCES})
    target_link_libraries(${arg_PROGRAM} PRIVATE ${arg_LIBRARIES})
  endif()
  if(NOT arg_RANKS)
    add_test(NAME ${name} COMMAND ${arg_PROGRAM} ${arg_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  endif()
  foreach(ranks IN LISTS arg_RANKS)
    add_test(NAME ${name}.np${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                             $<TARGET_FILE:${arg_PROGRAM}> ${arg_ARGUMENTS})
    set_tests_properties(${name}.np${ranks} PROPERTIES TIMEOUT 300 PROCESSORS ${ranks})
  endforeach()
endfunction()
