// Kernels, and the CPU threads that run them.
#include <cstring>
#include <memory>
#include <utility>

#include "kbudget/simulated_gpu/iteration_clock.hpp"
#include "sanitizer/instrumentation/kernel_accesses.hpp"
#include "sanitizer/instrumentation/per_thread.hpp"
#include "sanitizer/settings.hpp"
#include "simulated_gpu/scheduler.hpp"
#include "simulated_gpu/streams.hpp"
#include "util/at_exit.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

constexpr int no_worker = -1;
[[gnu::tls_model("initial-exec")]] __thread int worker_rank = no_worker;
StreamId stream_of_kernel = 0;
int tokens_taken = 0;  // by the running kernel, if it is checked

}  // namespace

void copy_closure(void* to, const void* from, std::size_t bytes) { copy_header(to, from, bytes); }

bool checks_accesses() { return sanitizer::is_on(); }

void begin_kernel(const Kernel& kernel) {
  device_mutex().lock();
  stream_of_kernel = kernel.stream;
  tokens_taken = 0;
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

void run_worker(int rank, const Work& work) {
  using sanitizer::thread_state;
  const AtExit restore([rank_before = std::exchange(worker_rank, rank), before = thread_state] {
    worker_rank = rank_before;
    thread_state = before;
  });
  thread_state = {};
  thread_state.set_skipped_bytes(sanitizer::ThreadState::all_bytes);
  if (Scheduler::running() == nullptr) {
    sanitizer::per_thread<Scheduler>().run(work, sanitizer::checks_stage());
  } else {
    std::make_unique<Scheduler>()->run(work, false);
  }
}

bool is_in_kernel() noexcept { return worker_rank != no_worker; }

int running_worker() noexcept { return worker_rank; }

int hardware_thread_id() noexcept {
  return is_in_kernel() ? (worker_rank * max_team_size) + static_cast<int>(Scheduler::running()->thread_number()) : 0;
}

int first_token_to_try() noexcept {
  if (!is_in_kernel()) return 0;
  if (sanitizer::thread_state.kernel != nullptr) tokens_taken = (tokens_taken + 1) % resident_threads;
  // Kernels that run side by side on a GPU hold different tokens.
  return (sanitizer::thread_state.kernel != nullptr ? tokens_taken : hardware_thread_id()) +
         static_cast<int>(stream_of_kernel);
}

IterationClock iteration_clock() noexcept {
  static_assert(IterationClock::step == one_serial);
  static __thread std::uint64_t unchecked = 0;
  sanitizer::AccessRecorder* const kernel = sanitizer::thread_state.kernel;
  return {kernel != nullptr ? &kernel->order.here.now : &unchecked, &sanitizer::thread_state.has_history};
}

bool begin_iteration_by_call() noexcept {
  return sanitizer::thread_state.kernel == nullptr || sanitizer::begin_iteration();
}

Units next_iterations() { return Scheduler::running()->next_iterations(); }

void* const* meet_team(Meeting meeting, void* offer) {
  return Scheduler::running()->meet(Scheduler::State::with_team, meeting, offer, __builtin_return_address(0));
}

void* const* meet_lanes(Meeting meeting, void* offer) {
  return Scheduler::running()->meet(Scheduler::State::with_lanes, meeting, offer, __builtin_return_address(0));
}

void divide_lanes(bool waits) { Scheduler::running()->divide_lanes(waits); }

void join_lanes(bool waits) { Scheduler::running()->join_lanes(waits); }

void compare_functor(const void* copy, const void* functor, std::size_t bytes) {
  sanitizer::compare_functor(ByteRange::at(copy, bytes), reinterpret_cast<Address>(functor));
}

void store_result(void* to, const void* value, std::size_t bytes) {
  sanitizer::add_result(ByteRange::at(to, bytes));
  std::memcpy(to, value, bytes);
}

void note_result_on_host(const void* result, std::size_t bytes) { sanitizer::add_result(ByteRange::at(result, bytes)); }

void note_own_memory(const void* memory, std::size_t bytes) { sanitizer::add_own_memory(ByteRange::at(memory, bytes)); }

}  // namespace kbudget::detail::gpu::driver
