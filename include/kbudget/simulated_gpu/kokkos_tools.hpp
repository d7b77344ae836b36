// Passes the driver's events on to Kokkos Tools.
#pragma once

#include <cstdint>
#include <impl/Kokkos_Profiling.hpp>

#include "driver.hpp"

namespace kbudget::detail::gpu {

/// The backend's number in events, far from those of Kokkos' own.
inline constexpr std::uint32_t device_type = 83;

inline constexpr driver::Tools kokkos_tools{
    [](driver::Tools::Memory memory, std::size_t bytes) {
      if (!Kokkos::Tools::profileLibraryLoaded()) return;
      Kokkos::Tools::allocateData(Kokkos::Tools::make_space_handle(memory.space), memory.label, memory.address, bytes);
    },
    [](driver::Tools::Memory memory, std::size_t bytes) {
      if (!Kokkos::Tools::profileLibraryLoaded()) return;
      Kokkos::Tools::deallocateData(Kokkos::Tools::make_space_handle(memory.space), memory.label, memory.address,
                                    bytes);
    },
    [](driver::Tools::Memory to, driver::Tools::Memory from, std::size_t bytes) {
      Kokkos::Tools::beginDeepCopy(Kokkos::Tools::make_space_handle(to.space), to.label, to.address,
                                   Kokkos::Tools::make_space_handle(from.space), from.label, from.address, bytes);
    },
    [] { Kokkos::Tools::endDeepCopy(); },
    [](const char* label, driver::StreamId stream) {
      std::uint64_t handle = 0;
      Kokkos::Tools::beginFence(label, (device_type << 24U) | stream, &handle);
      return handle;
    },
    [](std::uint64_t handle) { Kokkos::Tools::endFence(handle); }};

}  // namespace kbudget::detail::gpu
