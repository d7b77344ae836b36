// CUDA's streams and events. A wait of the host is a fence for Kokkos Tools, with the name of the call.
#include <algorithm>
#include <map>
#include <memory>

#include "sanitizer/operations.hpp"
#include "simulated_gpu/cuda/errors.hpp"
#include "simulated_gpu/streams.hpp"
#include "simulated_gpu/tools.hpp"
#include "util/clock.hpp"

struct CUevent_st {  // NOLINT(readability-identifier-naming)
  kbudget::detail::Queue queue;
  bool is_timed = true;
  kbudget::detail::gpu::driver::StreamId stream = kbudget::detail::gpu::driver::no_stream;  ///< Once it is recorded.
  std::uint64_t operations_before = 0;
  std::int64_t recorded_ns = 0;
};

namespace kbudget::detail::gpu::driver {
namespace {

constexpr int greatest_priority = -5;

// Under the device's lock. Never destroyed, since static objects may hold events.
std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>& events() {
  static auto* const all = new std::map<cudaEvent_t, std::unique_ptr<CUevent_st>>;
  return *all;
}

template <class Work>
cudaError_t with_stream(cudaStream_t handle, const Work& work) {
  const LockedDevice locked;
  CUstream_st* const stream = find_stream(stream_id(handle));
  return stream == nullptr ? fail(cudaErrorInvalidResourceHandle) : work(*stream);
}

template <class Work>
cudaError_t with_event(cudaEvent_t event, const Work& work) {
  const LockedDevice locked;
  return events().count(event) == 0 ? fail(cudaErrorInvalidResourceHandle) : work();
}

// The legacy stream comes after the others, so their work counts as its own.
std::uint64_t operations_of(const CUstream_st& stream) {
  return stream.id == legacy_stream ? operations_of_all_streams() : stream.operations;
}

// The streams that a wait for the event leaves idle, if there are any.
StreamId finished_by(const CUevent_st& event) {
  const CUstream_st* const stream = find_stream(event.stream);
  if (stream == nullptr || operations_of(*stream) != event.operations_before) return no_stream;
  return stream->id == legacy_stream ? awaited_with_legacy() : stream->id;
}

}  // namespace
}  // namespace kbudget::detail::gpu::driver

namespace driver = kbudget::detail::gpu::driver;
namespace sanitizer = kbudget::detail::sanitizer;
using kbudget::detail::gpu::answer;
using kbudget::detail::gpu::fail;
using kbudget::detail::gpu::with_stream_id;

cudaError_t cudaDeviceSynchronize() {
  driver::fence(driver::all_streams, "cudaDeviceSynchronize");
  return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = driver::greatest_priority;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  if (stream == nullptr || flags > cudaStreamNonBlocking) return fail(cudaErrorInvalidValue);
  *stream = driver::create_stream(flags != cudaStreamNonBlocking, std::clamp(priority, driver::greatest_priority, 0));
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return driver::with_stream(stream, [&](const CUstream_st& found) {
    if (&found != stream) return fail(cudaErrorInvalidResourceHandle);  // one of the default streams
    driver::destroy_stream(found.id);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return driver::with_stream(stream, [&](const CUstream_st& it) { return answer(flags, it.is_blocking ? 0U : 1U); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return driver::with_stream(stream, [&](const CUstream_st& it) { return answer(priority, it.priority); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_stream_id(stream, [&](driver::StreamId id) {
    driver::fence(id, "cudaStreamSynchronize");
    return cudaSuccess;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return driver::with_stream(stream, [](const CUstream_st& it) {
    driver::fence(it.id, nullptr);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return driver::with_event(event, [&] {
    return driver::with_stream(stream, [&](const CUstream_st& waiter) {
      sanitizer::order(event->queue, driver::enqueue(waiter.id));
      driver::note_unreported_work();
      return cudaSuccess;
    });
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if (event == nullptr) return fail(cudaErrorInvalidValue);
  const driver::LockedDevice locked;
  static std::uint64_t count = 0;
  auto made = std::make_unique<CUevent_st>(
      CUevent_st{{kbudget::detail::Queue::Kind::event, ++count}, (flags & unsigned{cudaEventDisableTiming}) == 0});
  *event = made.get();
  driver::events().emplace(*event, std::move(made));
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return driver::with_event(event, [&] {
    sanitizer::forget_waits(event->queue);
    driver::events().erase(event);
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return driver::with_event(event, [&] {
    return driver::with_stream(stream, [&](const CUstream_st& on) {
      sanitizer::forget_waits(event->queue);
      // On the legacy stream even this orders the blocking streams.
      sanitizer::order(on.id == driver::legacy_stream ? driver::enqueue(on.id) : driver::join(on.id), event->queue);
      event->stream = on.id;
      event->operations_before = driver::operations_of(on);
      event->recorded_ns = kbudget::detail::clock_ns();
      return cudaSuccess;
    });
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return driver::with_event(event, [&] {
    sanitizer::finish(event->queue);
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  driver::StreamId finished = driver::no_stream;
  const cudaError_t error = driver::with_event(event, [&] {
    finished = driver::finished_by(*event);
    return cudaSuccess;
  });
  if (error == cudaSuccess) driver::wait_as_fence("cudaEventSynchronize", finished, [&] { cudaEventQuery(event); });
  return error;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const driver::LockedDevice locked;
  for (const CUevent_st* const event : {start, end}) {
    if (driver::events().count(const_cast<cudaEvent_t>(event)) == 0 || !event->is_timed ||
        event->stream == driver::no_stream) {
      return fail(cudaErrorInvalidResourceHandle);
    }
  }
  return answer(milliseconds, static_cast<float>(end->recorded_ns - start->recorded_ns) * 1e-6F);
}
