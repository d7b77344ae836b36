#include "counting/sanitizer_events.hpp"

#include "counting/mpi_events.hpp"
#include "counting/observers.hpp"
#include "util/launcher_variables.hpp"
#include "util/loaded_mpi.hpp"

namespace kbudget::detail {
namespace {

thread_local bool is_initializing = false;

void tell_hazard(const KbudgetHazard* hazard) {
  if (!anyone_listens(hazard_channel)) return;
  // The recorder's own accesses are observed too where it shares code with the program.
  ThreadObservers* const thread = ThreadObservers::lock_mine_unless_held();
  if (thread == nullptr) return;
  for (Observer* const observer : thread->on(hazard_channel)) observer->hazard(*hazard);
  thread->unlock();
}

}  // namespace

void begin_tracking() {
  if (!has_simulated_gpu()) return;
  [[maybe_unused]] static const bool subscribed = [] {
    find_sanitizer()->subscribe(tell_hazard);
    return true;
  }();
  find_sanitizer()->begin_host_section();
}

MemoryTracking memory_tracking() {
  if (!has_simulated_gpu()) return MemoryTracking::no_simulated_gpu;
  if (!find_sanitizer()->sees_accesses()) return MemoryTracking::off;
  if (mpi_calls_observed() || !was_mpi_started()) return MemoryTracking::on;
  const std::optional<PlaceInJob> place = place_from_launcher();
  return place && place->ranks != 1 ? MemoryTracking::without_mpi_calls : MemoryTracking::on;
}

void begin_tracked_write(const void* to, const void* from, std::int64_t bytes, bool is_initialization, void* ticket,
                         void (*settle)(void*, Waste)) {
  is_initializing = is_initialization;
  find_sanitizer()->begin_write(to, from, static_cast<std::size_t>(bytes), ticket, settle);
}

void end_tracked_write(bool as_kernel) {
  if (as_kernel != is_initializing) return;
  is_initializing = false;
  find_sanitizer()->end_write();
}

}  // namespace kbudget::detail
