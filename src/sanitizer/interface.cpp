// What the recorder and the MPI wrappers call.
#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

#include "counting/sanitizer_interface.hpp"
#include "sanitizer/instrumentation/arrivals.hpp"
#include "sanitizer/instrumentation/host_accesses.hpp"
#include "sanitizer/instrumentation/host_memory.hpp"
#include "sanitizer/instrumentation/kernel_accesses.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/operations.hpp"
#include "sanitizer/settings.hpp"

namespace kbudget::detail::sanitizer {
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

// Under the checker's lock. It follows one write at a time, so one that another thread interrupts counts as needed.
std::thread::id writing_thread;
ByteRange written_to;
ByteRange written_from;

__thread int mpi_depth = 0;
__thread Address skipped_before_mpi = 0;

bool sees_accesses() { return is_on() && sees_frees() && !missed_a_kernel(); }

bool missed_waste() { return is_on() && LockedChecker().unseen_reads().has_failed(); }

void begin_host_section() {
  if (!is_on()) return;
  settle_host_reads();
  LockedChecker locked;
  if (locked.peek().remembers_host_section()) locked.change().begin_host_section();
}

void flush() {
  if (!is_on()) return;
  settle_host_reads();
  LockedChecker().change();
}

void begin_write(const void* to, const void* from, std::size_t bytes, void* ticket, void (*settle)(void*, Waste)) {
  if (!is_on()) {
    settle(ticket, Waste::none);
    return;
  }
  LockedChecker locked;
  writing_thread = std::this_thread::get_id();
  written_to = ByteRange::at(to, bytes);
  written_from = ByteRange::at(from, from != nullptr ? bytes : 0);
  locked.watch(written_from);
  // Of a fill on the host, only where it ends is of interest.
  locked.watch(from == nullptr ? written_to.within({written_to.end - 8, written_to.end}) : written_to);
  locked.change_before(written_from);
  locked.change_before(written_to)
      .waste.begin_write(written_to, written_from,
                         [owed = std::make_shared<Ticket>(ticket, settle)](Waste waste) { owed->settle(waste); });
}

void end_write() {
  if (!is_on()) return;
  LockedChecker locked;
  if (writing_thread != std::this_thread::get_id()) return;
  Checker& checker = locked.change();
  const ByteRange to = std::exchange(written_to, {});
  const ByteRange from = std::exchange(written_from, {});
  // Kokkos' library copies large host Views by loops that have no hooks.
  if (!from.empty() && checker.waste.awaits_accesses()) {
    const PlaceId place = locked.place_here(UseKind::host_code);
    checker.use({UseKind::host_code, {}, {{from, place}, {to, place}}, Side::device, true});
  }
  locked.watch(checker.waste.end_write(checker.shadow.allocations));
  for (const ByteRange side : {to, from}) locked.unseen_reads().watch(side, checker);
}

void enter_mpi() {
  if (mpi_depth++ == 0) skipped_before_mpi = thread_state.set_skipped_bytes(ThreadState::all_bytes);
}

void leave_mpi() {
  if (--mpi_depth > 0) return;
  look_at_arrivals();
  thread_state.set_skipped_bytes(skipped_before_mpi);
}

void use_mpi_buffers(const char* call, const KbudgetMpiBuffer* buffers, std::size_t count, std::uint64_t request) {
  const auto range_of = [](const KbudgetMpiBuffer& it) { return ByteRange{it.begin, it.end}; };
  const auto is_watched = [&](const KbudgetMpiBuffer& it) {
    return (it.is_written ? pages_watched_for_free : pages_watched_for_access).has_any(range_of(it));
  };
  if (!is_on() || (request == 0 && std::none_of(buffers, buffers + count, is_watched))) return;
  LockedChecker locked;
  const PlaceId place = locked.place_here(UseKind::mpi_call, call);
  const auto bytes_if = [&](const auto& is_meant) {
    std::vector<ByteRange> ranges;
    std::for_each_n(buffers, count, [&](const KbudgetMpiBuffer& it) {
      if (is_meant(it)) ranges.push_back(range_of(it));
    });
    return ByteMap(ranges, place);
  };
  Footprint footprint{bytes_if([](auto& it) { return !it.is_written && !it.has_unknown_gaps; }),
                      bytes_if([](auto& it) { return it.is_written && !it.has_unknown_gaps; }),
                      bytes_if([](auto& it) { return !it.is_written && it.has_unknown_gaps; }),
                      bytes_if([](auto& it) { return it.is_written && (it.has_unknown_gaps || it.may_keep_values); })};
  if (request != 0) {
    locked.watch(footprint.reads);
    locked.watch(footprint.writes);
  }
  expect_arrival(request, footprint.writes);
  Checker& checker = locked.change_before(footprint.writes);
  checker.use({UseKind::mpi_call, request == 0 ? Queue{} : Queue{Queue::Kind::request, request}, std::move(footprint),
               is_mpi_gpu_aware() ? std::nullopt : std::optional(Side::device)});
}

void finish_request(std::uint64_t request) {
  finish({Queue::Kind::request, request});
  if (is_on()) note_arrival(request);
}

void expose(const void* first, std::size_t bytes) {
  if (!is_on()) return;
  LockedChecker locked;
  locked.watch_for_free(ByteRange::at(first, bytes));
  locked.change().waste.expose(ByteRange::at(first, bytes));
}

}  // namespace
}  // namespace kbudget::detail::sanitizer

extern "C" const KbudgetSanitizer* kbudget_sanitizer(std::uint32_t version) {
  namespace own = kbudget::detail::sanitizer;
  static constexpr KbudgetSanitizer table{
      own::sees_accesses,   own::missed_waste,   own::subscribe, own::begin_host_section, own::flush,
      own::name_kernel,     own::begin_write,    own::end_write, own::enter_mpi,          own::leave_mpi,
      own::use_mpi_buffers, own::finish_request, own::expose,    &own::device_activity};
  return version == kbudget::detail::sanitizer_interface_version ? &table : nullptr;
}
