// What the recorder and the MPI wrappers call.
#include <dlfcn.h>

#include <array>
#include <memory>
#include <thread>
#include <utility>

#include "counting/sanitizer_interface.hpp"
#include "simulated_gpu/tracking/kernels.hpp"
#include "simulated_gpu/tracking/operations.hpp"
#include "simulated_gpu/tracking/origins.hpp"
#include "simulated_gpu/tracking/process_tracker.hpp"
#include "simulated_gpu/tracking/settings.hpp"

namespace kbudget::detail::tracking {
namespace {

/// Gives a reader its ticket back exactly once.
class Ticket {
 public:
  Ticket(void* ticket, void (*callback)(void*, Waste)) : ticket_(ticket), settle_(callback) {}
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;
  ~Ticket() { settle(Waste::none); }

  void settle(Waste waste) {
    if (settle_ != nullptr) std::exchange(settle_, nullptr)(ticket_, waste);
  }

 private:
  void* ticket_;
  void (*settle_)(void*, Waste);
};

// Under the tracker's lock. It follows one write at a time, so one that another thread interrupts counts as needed.
std::thread::id writing_thread;
std::array<ByteRange, 2> sides_of_copy;

__thread int mpi_depth = 0;
__thread ThreadMode mode_before_mpi{};

bool sees_accesses() {
  // A library that is loaded late cannot stand in for the C library's functions.
  static const bool sees_frees = is_observed_code(dlsym(RTLD_DEFAULT, "free"));
  return is_on() && sees_frees && !missed_a_kernel();
}

void begin_host_section() {
  if (!is_on()) return;
  LockedTracker locked;
  if (locked.peek().remembers_host_section()) locked.change().begin_host_section();
}

void begin_counting() {
  renew_allowances();
  begin_host_section();
}

void flush() {
  if (is_on()) LockedTracker().change();
}

void begin_write(const void* to, const void* from, std::size_t bytes, void* ticket, void (*settle)(void*, Waste)) {
  if (!is_on()) {
    settle(ticket, Waste::none);
    return;
  }
  LockedTracker locked;
  const ByteRange target = ByteRange::at(to, bytes);
  const ByteRange source = ByteRange::at(from, from != nullptr ? bytes : 0);
  locked.watch(source);
  // Of a fill on the host, only where it ends is of interest.
  locked.watch(source.empty() ? target.within({target.end - 8, target.end}) : target);
  writing_thread = std::this_thread::get_id();
  sides_of_copy = {source.empty() ? source : target, source};
  locked.change_before(source);
  locked.change_before(target).begin_write(
      target, source, [owed = std::make_shared<Ticket>(ticket, settle)](Waste waste) { owed->settle(waste); });
}

void end_write() {
  if (!is_on()) return;
  LockedTracker locked;
  if (writing_thread != std::this_thread::get_id()) return;
  locked.watch(locked.change().end_write());
  for (const ByteRange side : std::exchange(sides_of_copy, {})) locked.unseen_reads().watch(side, locked.peek());
}

void enter_mpi() {
  if (mpi_depth++ == 0) mode_before_mpi = std::exchange(thread_mode, {nullptr, true});
}

void leave_mpi() {
  if (--mpi_depth == 0) thread_mode = mode_before_mpi;
}

void use_mpi_buffers(const char* call, const KbudgetMpiBuffer* buffers, std::size_t count, std::uint64_t request) {
  if (!is_on()) return;
  LockedTracker locked;
  Footprint footprint;
  ByteSet all;
  for (const KbudgetMpiBuffer* buffer = buffers; buffer != buffers + count; ++buffer) {
    const ByteRange range{buffer->begin, buffer->end};
    if (!buffer->has_unknown_gaps) (buffer->is_written ? footprint.writes : footprint.reads).add(range);
    if (buffer->has_unknown_gaps && !buffer->is_written) footprint.possible_reads.add(range);
    if (buffer->is_written && (buffer->has_unknown_gaps || buffer->may_keep_values))
      footprint.possible_writes.add(range);
    all.add(range);
  }
  const auto is_watched = [](ByteRange range) { return pages_watched_for_access.has_any(range); };
  if (request == 0 && std::none_of(all.begin(), all.end(), is_watched)) return;
  if (request != 0) {
    locked.watch(footprint.reads);
    locked.watch(footprint.writes);
  }
  Tracker& tracker = locked.change_before(footprint.writes);
  tracker.use(request == 0 ? Queue{} : Queue{Queue::Kind::request, request}, origin_here(UseKind::mpi_call, call),
              footprint, is_mpi_gpu_aware() ? ByteSet{} : tracker.device_memory_in(all));
}

void finish_request(std::uint64_t request) {
  if (is_on()) LockedTracker().change().finish({Queue::Kind::request, request});
}

void expose(const void* first, std::size_t bytes) {
  if (!is_on()) return;
  LockedTracker locked;
  locked.watch_for_free(ByteRange::at(first, bytes));
  locked.change().expose(ByteRange::at(first, bytes));
}

}  // namespace
}  // namespace kbudget::detail::tracking

extern "C" const KbudgetSanitizer* kbudget_sanitizer(std::uint32_t version) {
  if (version != kbudget::detail::sanitizer_interface_version) return nullptr;
  namespace own = kbudget::detail::tracking;
  static constexpr KbudgetSanitizer table{
      own::sees_accesses,   own::subscribe,      own::begin_counting, own::begin_host_section, own::flush,
      own::name_kernel,     own::begin_write,    own::end_write,      own::enter_mpi,          own::leave_mpi,
      own::use_mpi_buffers, own::finish_request, own::expose,         &own::device_activity};
  return &table;
}
