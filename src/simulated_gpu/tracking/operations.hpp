// What the simulated GPU's driver tells of all its work but kernels. Each call comes before the work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "simulated_gpu/tracking/allocations.hpp"

namespace kbudget::detail::tracking {

/// `data` is without Kokkos' header.
void allocate(ByteRange data, std::size_t header_bytes, const char* label, const char* space, MemoryKind kind);
void deallocate(ByteRange range);
/// Without an instance, the host waits for it.
void copy(std::optional<std::uint32_t> instance, ByteRange to, ByteRange from);
void fill(std::uint32_t instance, ByteRange to);
void finish_instance(std::uint32_t instance);
void finish_all_instances();
/// `marks` are the DualView's two counters of modifications, or null.
void pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks);

}  // namespace kbudget::detail::tracking
