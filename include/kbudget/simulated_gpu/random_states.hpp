// Which of a random pool's states a thread takes. A pool may have fewer than there are threads.
#pragma once

#include <Kokkos_View.hpp>

#include "execution_space.hpp"

namespace Kokkos::Impl {

template <class DeviceType>
struct Random_UniqueIndex;  // NOLINT(readability-identifier-naming)

template <class MemorySpace>
struct Random_UniqueIndex<Device<kbudget::SimulatedGPU, MemorySpace>> {
  using locks_view_type = View<int**, Device<kbudget::SimulatedGPU, MemorySpace>>;

  static int get_state_idx(const locks_view_type& locks) {
    return kbudget::SimulatedGPU::impl_hardware_thread_id() % std::max(locks.extent_int(0), 1);
  }
};

}  // namespace Kokkos::Impl
