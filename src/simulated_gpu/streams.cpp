#include "simulated_gpu/streams.hpp"

#include <algorithm>
#include <map>

#include "kbudget/simulated_gpu/cuda/runtime.hpp"
#include "sanitizer/operations.hpp"
#include "simulated_gpu/tools.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

struct Streams {
  std::recursive_mutex mutex;
  std::map<StreamId, CUstream_st> by_id{{kokkos_stream, {kokkos_stream}}, {legacy_stream, {legacy_stream}}};
  std::map<const CUstream_st*, StreamId> by_handle{{&by_id[kokkos_stream], kokkos_stream},
                                                   {&by_id[legacy_stream], legacy_stream}};
  StreamId last = kokkos_stream;
  bool is_legacy_busy = false;
  std::uint64_t operations = 0;
};

// Comes after the work of all blocking streams that have been destroyed.
constexpr Queue destroyed_streams{Queue::Kind::event, ~std::uint64_t{0}};

// Never destroyed, since static Views and instances may outlive it.
Streams& streams() {
  static auto* const only = new Streams;
  return *only;
}

}  // namespace

std::uint64_t operations_of_all_streams() { return streams().operations; }

StreamId awaited_with_legacy() {
  const LockedDevice locked;
  const auto& all = streams().by_id;
  const bool are_all_blocking = std::all_of(all.begin(), all.end(), [](auto& it) { return it.second.is_blocking; });
  if (!are_all_blocking) note_unreported_work();
  return are_all_blocking ? all_streams : kokkos_stream;
}

std::recursive_mutex& device_mutex() { return streams().mutex; }

CUstream_st* create_stream(bool is_blocking, int priority) {
  const LockedDevice locked;
  StreamId& id = streams().last;
  do id = (id % legacy_stream) + 1;
  while (streams().by_id.count(id) != 0);
  CUstream_st* const made = &(streams().by_id[id] = {id, is_blocking, priority});
  streams().by_handle[made] = id;
  return made;
}

void destroy_stream(StreamId stream) {
  const LockedDevice locked;
  const CUstream_st* const found = find_stream(stream);
  if (found == nullptr || stream == legacy_stream) return;
  if (found->is_blocking) sanitizer::order(queue_of(stream), destroyed_streams);
  sanitizer::forget_waits(queue_of(stream));
  streams().by_handle.erase(found);
  streams().by_id.erase(stream);
}

CUstream_st* find_stream(StreamId stream) {
  const LockedDevice locked;
  const auto found = streams().by_id.find(stream);
  return found == streams().by_id.end() ? nullptr : &found->second;
}

StreamId stream_id(CUstream_st* stream) {
  if (stream == nullptr || stream == cudaStreamLegacy) return legacy_stream;
  if (stream == cudaStreamPerThread) {
    thread_local const StreamId own = create_stream(true, 0)->id;
    return own;
  }
  const LockedDevice locked;
  const auto found = streams().by_handle.find(stream);
  return found == streams().by_handle.end() ? no_stream : found->second;
}

Queue join(StreamId stream) {
  if (stream == legacy_stream) {
    sanitizer::order(destroyed_streams, queue_of(legacy_stream));
    for (const auto& [id, other] : streams().by_id) {
      if (other.is_blocking && other.operations > 0) sanitizer::order(queue_of(id), queue_of(legacy_stream));
    }
  } else if (streams().is_legacy_busy) {
    const CUstream_st* const found = find_stream(stream);
    if (found != nullptr && found->is_blocking) sanitizer::order(queue_of(legacy_stream), queue_of(stream));
  }
  return queue_of(stream);
}

Queue enqueue(StreamId stream) {
  sanitizer::device_activity.is_used = true;
  ++streams().operations;
  if (CUstream_st* const found = find_stream(stream)) ++found->operations;
  if (stream == legacy_stream) {
    streams().is_legacy_busy = true;
    note_unreported_work();
  }
  return join(stream);
}

void await_legacy_work() {
  if (streams().is_legacy_busy) sanitizer::finish(queue_of(legacy_stream));
}

void note_unreported_work() { ++sanitizer::device_activity.unreported_work; }

void fence(StreamId stream, const char* label) {
  const auto wait = [&] {
    const LockedDevice locked;
    if (stream == all_streams) {
      sanitizer::finish_all_instances();
    } else {
      sanitizer::finish(join(stream));
    }
    if (stream == all_streams || stream == legacy_stream) streams().is_legacy_busy = false;
  };
  if (label == nullptr) {
    wait();
  } else {
    wait_as_fence(label, stream == legacy_stream ? awaited_with_legacy() : stream, wait);
  }
}

}  // namespace kbudget::detail::gpu::driver
