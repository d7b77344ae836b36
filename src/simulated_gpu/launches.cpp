// Kernels, and the CPU threads that run them.
#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "simulated_gpu/streams.hpp"
#include "simulated_gpu/team_threads.hpp"
#include "simulated_gpu/tracking/kernels.hpp"
#include "util/at_exit.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

constexpr int no_worker = -1;
[[gnu::tls_model("initial-exec")]] __thread int worker_rank = no_worker;

}  // namespace

void begin_kernel(const Kernel& kernel) {
  device_mutex().lock();
  {
    const tracking::Unobserved unobserved;
    enqueue(kernel.stream);
  }
  if (kernel.own_label != nullptr) {
    tracking::name_kernel(kernel.own_label);
    note_unreported_work();
  }
  tracking::begin_kernel(kernel.stream, ByteRange::at(kernel.functor, kernel.functor_bytes));
}

void end_kernel() {
  tracking::end_kernel();
  device_mutex().unlock();
}

void run_worker(int rank, void (*work)(const void* context, int rank), const void* context) {
  const AtExit restore([before = std::exchange(worker_rank, rank)] {
    tracking::end_kernel_thread();
    worker_rank = before;
  });
  tracking::begin_kernel_thread();
  work(context, rank);
}

bool is_in_kernel() noexcept { return worker_rank != no_worker; }

int hardware_thread_id() noexcept { return is_in_kernel() ? (worker_rank * max_team_size) + running_team_rank() : 0; }

char* worker_scratch(std::size_t bytes) {
  struct alignas(256) Grain {
    std::array<char, 256> bytes;
  };
  // It is left uninitialized, so that pages which no kernel touches cost nothing.
  thread_local std::unique_ptr<Grain[]> grains;  // NOLINT(modernize-avoid-c-arrays)
  thread_local std::size_t count = 0;
  if (const std::size_t needed = (bytes / sizeof(Grain)) + 1; needed > count) {
    grains.reset(new Grain[needed]);  // NOLINT(modernize-make-unique)
    count = needed;
  }
  return reinterpret_cast<char*>(grains.get());
}

Stretch next_stretch(std::int64_t done, std::int64_t size) {
  const auto [length, is_observed] =
      tracking::next_stretch(static_cast<std::uint64_t>(done), static_cast<std::uint64_t>(size));
  return {static_cast<std::int64_t>(length), is_observed};
}

bool is_stretch_observed() { return tracking::thread_mode.kernel_log != nullptr; }

void store_result(void* to, const void* value, std::size_t bytes) {
  tracking::add_result(ByteRange::at(to, bytes));
  std::memcpy(to, value, bytes);
}

void note_result_on_host(StreamId stream, const void* result, std::size_t bytes) {
  tracking::add_late_result(stream, ByteRange::at(result, bytes));
}

void note_own_memory(const void* memory, std::size_t bytes) { tracking::add_own_memory(ByteRange::at(memory, bytes)); }

}  // namespace kbudget::detail::gpu::driver
