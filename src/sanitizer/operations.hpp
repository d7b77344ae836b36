// What the simulated GPU's driver tells of all its work but kernels. Each call comes before the work.
#pragma once

#include <cstddef>

#include "counting/sanitizer_interface.hpp"
#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail::sanitizer {

/// The driver keeps it up to date, even while memory is not tracked.
inline KbudgetDeviceActivity device_activity;

/// `data` is without Kokkos' header.
void allocate(ByteRange data, std::size_t header_bytes, const char* label, const char* space, Side side);
void deallocate(ByteRange range, Queue queue);
/// Host memory that kernels could use becomes ordinary again, and keeps its values.
void unpin(ByteRange range);
void copy(Queue queue, ByteRange to, ByteRange from);
void fill(Queue queue, ByteRange to);
/// These five are as in `UnfinishedWork`.
void order(Queue awaited, Queue waiter);
void forget_waits(Queue waiter);
void finish_reading(Queue queue, ByteRange range);
void finish(Queue queue);
void finish_all_instances();
/// `marks` are the DualView's two counters of modifications, or null.
void pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks);

}  // namespace kbudget::detail::sanitizer
