#include <Kokkos_Core.hpp>
#include <iostream>

#include "sum.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::cout << sum_below(10) << " on " << Kokkos::DefaultExecutionSpace::name();
#ifdef KOKKOS_ENABLE_CUDA
  std::cout << ", as CUDA device " << Kokkos::Cuda().cuda_device() << " in C++";
#endif
#ifdef CMAKE_SAW_CUDA
  std::cout << " and in CMake";
#endif
  std::cout << ".\n";
}
