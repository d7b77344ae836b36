// From here on, KOKKOS_IF_ON_DEVICE takes its branch in kernels, and KOKKOS_IF_ON_HOST outside them. There is no
// include guard.

#undef KBUDGET_IF_ON_HOST
#undef KBUDGET_IF_ON_DEVICE
#define KBUDGET_IF_ON_HOST KBUDGET_OUTSIDE_KERNELS
#define KBUDGET_IF_ON_DEVICE KBUDGET_IN_KERNELS
