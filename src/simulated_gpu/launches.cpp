// Kernels, and the CPU threads that run them.
#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "sanitizer/instrumentation/kernel_accesses.hpp"
#include "sanitizer/settings.hpp"
#include "simulated_gpu/streams.hpp"
#include "simulated_gpu/team_threads.hpp"
#include "util/at_exit.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

constexpr int no_worker = -1;
[[gnu::tls_model("initial-exec")]] __thread int worker_rank = no_worker;
StreamId stream_of_kernel = 0;

}  // namespace

void copy_closure(void* to, const void* from, std::size_t bytes) { copy_header(to, from, bytes); }

bool checks_accesses() { return sanitizer::is_on(); }

void begin_kernel(const Kernel& kernel) {
  device_mutex().lock();
  stream_of_kernel = kernel.stream;
  {
    const sanitizer::Unobserved unobserved;
    enqueue(kernel.stream);
  }
  if (kernel.own_label != nullptr) {
    sanitizer::name_kernel(kernel.own_label);
    note_unreported_work();
  }
  sanitizer::begin_kernel(kernel.stream, ByteRange::at(kernel.closure.first, kernel.closure.bytes));
}

void end_kernel() {
  sanitizer::end_kernel();
  device_mutex().unlock();
}

void run_worker(int rank, void (*work)(const void* context, int rank), const void* context) {
  const AtExit restore([before = std::exchange(worker_rank, rank)] { worker_rank = before; });
  sanitizer::run_device_code(work, context, rank);
}

bool is_in_kernel() noexcept { return worker_rank != no_worker; }

int hardware_thread_id() noexcept { return is_in_kernel() ? (worker_rank * max_team_size) + running_team_rank() : 0; }

StreamId running_stream() noexcept { return is_in_kernel() ? stream_of_kernel : 0; }

char* worker_scratch(std::size_t bytes) {
  const sanitizer::Unobserved unobserved;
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
  note_own_memory(grains.get(), count * sizeof(Grain));
  return reinterpret_cast<char*>(grains.get());
}

void store_result(void* to, const void* value, std::size_t bytes) {
  sanitizer::add_result(ByteRange::at(to, bytes));
  std::memcpy(to, value, bytes);
}

void note_result_on_host(const void* result, std::size_t bytes) { sanitizer::add_result(ByteRange::at(result, bytes)); }

void note_own_memory(const void* memory, std::size_t bytes) { sanitizer::add_own_memory(ByteRange::at(memory, bytes)); }

}  // namespace kbudget::detail::gpu::driver
