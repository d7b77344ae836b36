// Each of Kokkos' headers is read between this file and leave_kokkos.hpp, by a wrapper that CMake writes. Kokkos was
// built for the CPU, so it must not see CUDA. There is no include guard.

#pragma push_macro("KBUDGET_INSIDE_KOKKOS")
#pragma push_macro("KOKKOS_ENABLE_CUDA")
#pragma push_macro("KOKKOS_ENABLE_CUDA_LAMBDA")
#pragma push_macro("KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA")
#pragma push_macro("KBUDGET_IF_ON_HOST")
#pragma push_macro("KBUDGET_IF_ON_DEVICE")

#undef KBUDGET_INSIDE_KOKKOS
#undef KOKKOS_ENABLE_CUDA
#undef KOKKOS_ENABLE_CUDA_LAMBDA
#undef KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA
#undef KBUDGET_IF_ON_HOST
#undef KBUDGET_IF_ON_DEVICE

#define KBUDGET_INSIDE_KOKKOS
// Most of Kokkos' device branches need a GPU's compiler, and their host branches do the same.
#define KBUDGET_IF_ON_HOST KBUDGET_ALWAYS
#define KBUDGET_IF_ON_DEVICE KBUDGET_NEVER

#include "sides.hpp"
