# Configures, builds and tests kbudget for a CTest dashboard:
#
#   ctest -S ctest/dashboard.cmake [-D OPTIONS="-DKokkos_ROOT=..."] [-D MODEL=Nightly] [-D SUBMIT_URL=...]
#
# It submits only if it is given an address.
cmake_minimum_required(VERSION 3.21)

get_filename_component(CTEST_SOURCE_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(NOT CTEST_BINARY_DIRECTORY)
  set(CTEST_BINARY_DIRECTORY "${CTEST_SOURCE_DIRECTORY}/build/dashboard")
endif()
if(NOT CTEST_CMAKE_GENERATOR)
  set(CTEST_CMAKE_GENERATOR "Unix Makefiles")
endif()
if(NOT MODEL)
  set(MODEL Experimental)
endif()
cmake_host_system_information(RESULT CTEST_SITE QUERY HOSTNAME)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_PHYSICAL_CORES)
set(CTEST_BUILD_NAME "kbudget-${CMAKE_HOST_SYSTEM_NAME}")
set(CTEST_NIGHTLY_START_TIME "00:00:00 UTC")

ctest_start(${MODEL})
ctest_configure(OPTIONS "${OPTIONS}" RETURN_VALUE failed)
if(NOT failed)
  ctest_build(PARALLEL_LEVEL ${cores} RETURN_VALUE failed)
endif()
if(NOT failed)
  ctest_test(RETURN_VALUE failed)
endif()
if(SUBMIT_URL)
  ctest_submit(SUBMIT_URL "${SUBMIT_URL}")
endif()
if(failed)
  message(FATAL_ERROR "the dashboard run failed")
endif()
