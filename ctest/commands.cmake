# For tests that are CMake scripts. Commands run in the folder `work`, and leave what they print in `output`.

function(run_and_expect succeeds)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} RESULT_VARIABLE status OUTPUT_VARIABLE out ERROR_VARIABLE out)
  string(COMPARE EQUAL "${status}" 0 succeeded)
  if(NOT succeeded EQUAL succeeds)
    message(FATAL_ERROR "ended with ${status}: ${ARGN}\n${out}")
  endif()
  set(output "${out}" PARENT_SCOPE)
endfunction()

macro(run)
  run_and_expect(1 ${ARGN})
endmacro()

macro(run_failing)
  run_and_expect(0 ${ARGN})
endmacro()

function(require pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "did not find \"${pattern}\" in:\n${output}")
  endif()
endfunction()
