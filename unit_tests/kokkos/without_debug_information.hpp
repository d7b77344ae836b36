#pragma once

// Code in the program that is compiled without -g, as that of a static library may be.

namespace archive {
void fence();
void fence_on_new_thread();
}  // namespace archive

namespace Kokkos {
/// Goes through a function in an unnamed namespace, as `Kokkos::fence` does.
void fence_through_helper();
void fence_from_depth(int frames);
}  // namespace Kokkos
