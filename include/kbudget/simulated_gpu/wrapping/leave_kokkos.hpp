// Undoes enter_kokkos.hpp. There is no include guard.

#pragma pop_macro("KBUDGET_IF_ON_DEVICE")
#pragma pop_macro("KBUDGET_IF_ON_HOST")
#pragma pop_macro("KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA")
#pragma pop_macro("KOKKOS_ENABLE_CUDA_LAMBDA")
#pragma pop_macro("KOKKOS_ENABLE_CUDA")
#pragma pop_macro("KBUDGET_INSIDE_KOKKOS")

#ifndef KBUDGET_INSIDE_KOKKOS
#include "outside_kokkos.hpp"
#endif
