// The linker puts these in place of MPI's own answers to whether it can use CUDA's memory.
#include "sanitizer/settings.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage)
extern "C" {

int __wrap_MPIX_Query_cuda_support() { return kbudget::detail::sanitizer::is_mpi_gpu_aware() ? 1 : 0; }

// MPICH's.
int __wrap_MPIX_GPU_query_support(int vendor, int* is_supported) {
  constexpr int cuda = 0;
  *is_supported = vendor == cuda ? __wrap_MPIX_Query_cuda_support() : 0;
  return 0;
}
}
// NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage)
