// The device's streams, and the order that CUDA gives their work.
#pragma once

#include <cstdint>
#include <mutex>

#include "kbudget/simulated_gpu/driver.hpp"
#include "sanitizer/instrumentation/thread_state.hpp"
#include "sanitizer/shadow/use.hpp"

struct CUstream_st {  // NOLINT(readability-identifier-naming)
  kbudget::detail::gpu::driver::StreamId id = 0;
  /// Its work comes after the legacy stream's earlier work, and before that stream's later work.
  bool is_blocking = true;
  int priority = 0;
  std::uint64_t operations = 0;
};

namespace kbudget::detail::gpu::driver {

/// That of Kokkos' default instance.
inline constexpr StreamId kokkos_stream = 1;
/// CUDA's own default stream. Kokkos Tools has 17 bits for a stream, and reserves the last value.
inline constexpr StreamId legacy_stream = (1U << 17U) - 2;

/// Held while work runs, so that a fence on another thread waits for it.
std::recursive_mutex& device_mutex();

/// The device, for one operation of the driver.
class LockedDevice {
  sanitizer::Unobserved unobserved_;
  std::scoped_lock<std::recursive_mutex> lock_{device_mutex()};
};

CUstream_st* create_stream(bool is_blocking, int priority);
/// Does not wait for its work.
void destroy_stream(StreamId stream);
/// Null if it has been destroyed.
CUstream_st* find_stream(StreamId stream);

inline Queue queue_of(StreamId stream) { return {Queue::Kind::instance, stream}; }
/// Under the device's lock: makes the stream wait for those that CUDA puts before it, and returns its queue.
Queue join(StreamId stream);
/// The same for an operation that the stream is about to get.
Queue enqueue(StreamId stream);
/// Under that lock: the host waits for what the legacy stream has been given, as through an idle blocking stream.
void await_legacy_work();
/// What a wait for the legacy stream covers, as far as an event of Kokkos Tools can say it.
StreamId awaited_with_legacy();
/// Under that lock: how many they have been given.
std::uint64_t operations_of_all_streams();
/// No fence is called needless that may wait for this work.
void note_unreported_work();

}  // namespace kbudget::detail::gpu::driver
