// Copies and fills of contiguous memory, which need no kernel.
#pragma once

#include <impl/Kokkos_ZeroMemset_fwd.hpp>
#include <string>

#include "execution_space.hpp"

namespace kbudget::detail::gpu {

template <class Space>
inline constexpr bool is_host_or_gpu_space = is_gpu_space<Space> || std::is_same_v<Space, Kokkos::HostSpace>;

template <class To, class From>
inline constexpr bool is_gpu_copy =
    (is_gpu_space<To> && is_host_or_gpu_space<From>) || (is_host_or_gpu_space<To> && is_gpu_space<From>);

}  // namespace kbudget::detail::gpu

namespace Kokkos::Impl {

template <class To, class From, class ExecutionSpace>
struct DeepCopy<To, From, ExecutionSpace, std::enable_if_t<kbudget::detail::gpu::is_gpu_copy<To, From>>> {
  DeepCopy(void* to, const void* from, std::size_t bytes) { kbudget::detail::gpu::driver::copy(to, from, bytes); }

  DeepCopy(const ExecutionSpace& instance, void* to, const void* from, std::size_t bytes) {
    if constexpr (std::is_same_v<ExecutionSpace, kbudget::SimulatedGPU>) {
      kbudget::detail::gpu::driver::copy_async(instance.impl_instance_id(), to, from, bytes);
    } else {
      instance.fence(std::string("Kokkos::Impl::DeepCopy<") + To::name() + "Space, " + From::name() +
                     "Space, ExecutionSpace>::DeepCopy: fence before copy");
      kbudget::detail::gpu::driver::copy_and_wait(to, from, bytes);
    }
  }

  // Kokkos keeps a View's label before its data, and copies it there from the stack with no fence. That is no hazard.
  DeepCopy(const ExecutionSpace& instance, SharedAllocationHeader* to, const SharedAllocationHeader* from,
           std::size_t bytes)
      : DeepCopy(instance, static_cast<void*>(to), static_cast<const void*>(from), 0) {
    kbudget::detail::gpu::driver::copy_header(to, from, bytes);
  }
};

#if KOKKOS_VERSION >= 40500
template <>
struct ZeroMemset<kbudget::SimulatedGPU> {
  ZeroMemset(const kbudget::SimulatedGPU& instance, void* to, std::size_t bytes) {
    kbudget::detail::gpu::driver::fill_async(instance.impl_instance_id(), to, 0, bytes);
  }
};
#else
template <class Data, class... Properties>
struct ZeroMemset<kbudget::SimulatedGPU, View<Data, Properties...>> {
  ZeroMemset(const kbudget::SimulatedGPU& instance, const View<Data, Properties...>& to) {
    kbudget::detail::gpu::driver::fill_async(instance.impl_instance_id(), to.data(), 0, to.size() * sizeof(*to.data()));
  }
};
#endif

}  // namespace Kokkos::Impl
