# A project that discovers the tests of failing_ranks, under the policies of CMake POLICIES and in discovery mode MODE.
cmake_minimum_required(VERSION 3.21...${POLICIES})
project(discovery NONE)
enable_testing()
include(../../cmake/KbudgetAddTest.cmake)

separate_arguments(MPIEXEC_PREFLAGS UNIX_COMMAND "${MPIRUN}")
list(POP_FRONT MPIEXEC_PREFLAGS MPIEXEC_EXECUTABLE)
list(POP_BACK MPIEXEC_PREFLAGS MPIEXEC_NUMPROC_FLAG)

# The program is built already, so "linking" copies it.
find_program(program failing_ranks REQUIRED)
set(CMAKE_COPIED_LINK_EXECUTABLE "\"${CMAKE_COMMAND}\" -E copy \"${program}\" <TARGET>")
add_executable(tests CMakeLists.txt)
set_target_properties(tests PROPERTIES LINKER_LANGUAGE COPIED)

kbudget_discover_tests(tests RANKS 2 3 TEST_PREFIX mpi. DISCOVERY_MODE ${MODE} DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 120)
