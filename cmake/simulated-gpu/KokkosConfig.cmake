# Loads the Kokkos that kbudget was built against, and makes the simulated GPU the default for all that links it.

cmake_policy(VERSION 3.21...3.31)

# A function, so that kbudget's package sees none of the project's variables for it, and leaves none.
function(_kbudget_add_simulated_gpu)
  get_filename_component(package "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../cmake/kbudget" ABSOLUTE)
  if(NOT kbudget_DIR AND NOT kbudget_ROOT)
    set(kbudget_DIR "${package}" CACHE PATH "The folder of kbudgetConfig.cmake" FORCE)
  endif()
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KokkosConfigVersion.cmake")
  set(Kokkos_VERSION ${PACKAGE_VERSION})
  set(kbudget_FIND_COMPONENTS simulated_gpu)
  set(kbudget_FIND_REQUIRED_simulated_gpu TRUE)
  set(_kbudget_is_for_kokkos TRUE)
  include("${package}/kbudgetConfig.cmake")
  if(NOT kbudget_simulated_gpu_FOUND)
    message(FATAL_ERROR "kbudget cannot add the simulated GPU to Kokkos. ${kbudget_NOT_FOUND_MESSAGE}")
  endif()
  get_property(libraries TARGET Kokkos::kokkoscore PROPERTY INTERFACE_LINK_LIBRARIES)
  if(NOT "kbudget::simulated_gpu" IN_LIST libraries)
    set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_LIBRARIES kbudget::simulated_gpu)
    message(STATUS "kbudget: the default execution space of Kokkos ${Kokkos_VERSION} is the simulated GPU")
  endif()
endfunction()

# find_package has read the version file already, but CMAKE_PROJECT_INCLUDE has not.
function(_kbudget_find_wrapped_kokkos)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KokkosConfigVersion.cmake")
endfunction()

_kbudget_find_wrapped_kokkos()
include("${KBUDGET_WRAPPED_KOKKOS_DIR}/KokkosConfig.cmake")
_kbudget_add_simulated_gpu()
