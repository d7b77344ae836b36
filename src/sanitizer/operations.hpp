// What the simulated GPU's driver tells of all its work but kernels. Each call comes before the work.
#pragma once

#include <cstddef>

#include "counting/sanitizer_interface.hpp"
#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail::sanitizer {

/// The driver keeps it up to date, even while memory is not tracked.
inline KbudgetDeviceActivity device_activity;

/// Memory from the arena, aligned to a page. Null if nothing is checked, or if the arena is full.
void* take_from_arena(std::size_t bytes);
/// False if it is not from there.
bool return_to_arena(void* memory);

/// `data` is without Kokkos' header. It gets the poison unless it `has_values`.
void allocate(ByteRange data, Allocation allocation, bool has_values);
void describe_view(ByteRange data, ViewShape shape);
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
void give_up_changes(Address in_dual_view);

}  // namespace kbudget::detail::sanitizer
