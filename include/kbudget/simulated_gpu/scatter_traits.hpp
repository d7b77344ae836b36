// The choices that ScatterView makes for a GPU. It is not part of backend.hpp, because Kokkos 5.2's graph headers do
// not compile once the namespace Kokkos::Impl::Experimental exists.
#pragma once

#include "execution_space.hpp"

namespace Kokkos::Experimental {
struct ScatterNonDuplicated;
struct ScatterAtomic;
}  // namespace Kokkos::Experimental

namespace Kokkos::Impl::Experimental {

template <class ExecSpace>
struct DefaultDuplication;
template <class ExecSpace, class Duplication>
struct DefaultContribution;

template <>
struct DefaultDuplication<kbudget::SimulatedGPU> {
  using type = Kokkos::Experimental::ScatterNonDuplicated;
};

template <class Duplication>
struct DefaultContribution<kbudget::SimulatedGPU, Duplication> {
  using type = Kokkos::Experimental::ScatterAtomic;
};

}  // namespace Kokkos::Impl::Experimental
