# Loads the Kokkos that kbudget was built against, and makes the simulated GPU the default for all that links it.

include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/kbudget/KbudgetEveryKokkos.cmake")

# find_package has read the version file already, but CMAKE_PROJECT_INCLUDE has not.
function(_kbudget_find_wrapped_kokkos)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KokkosConfigVersion.cmake")
endfunction()

_kbudget_find_wrapped_kokkos()
kbudget_present_cuda_toolkit()
include("${KBUDGET_WRAPPED_KOKKOS_DIR}/KokkosConfig.cmake")
