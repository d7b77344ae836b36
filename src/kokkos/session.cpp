#include "kokkos/session.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "kbudget/error.hpp"
#include "kbudget/simulated_gpu/default_space.hpp"
#include "kokkos/hooks.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

struct Sessions {
  std::mutex mutex;
  std::vector<Session*> running;
  bool hooked_finalize = false;
  bool finalized = false;
  int host_threads = 0;
};

Sessions& sessions() {
  static auto* const instance = new Sessions;
  return *instance;
}

void describe_kokkos(RunInfo& run) {
  run.backend = gpu::is_default_space ? "SimulatedGPU" : Kokkos::DefaultExecutionSpace::name();
  run.kokkos_version = std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                       std::to_string(KOKKOS_VERSION % 100);
  if (sessions().host_threads > 0) run.threads[Kokkos::DefaultHostExecutionSpace::name()] = sessions().host_threads;
}

}  // namespace

void Session::start() {
  Sessions& all = sessions();
  const std::scoped_lock lock(all.mutex);
  if (recorder_.running()) return;
  if (all.finalized || Kokkos::is_finalized()) throw Error("cannot start counting: Kokkos is finalized");
  if (!all.hooked_finalize) Kokkos::push_finalize_hook(on_finalize);
  all.hooked_finalize = true;
  if (all.host_threads == 0 && Kokkos::is_initialized()) {
    // NOLINTNEXTLINE(readability-static-accessed-through-instance): it is static only in some releases.
    all.host_threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  }
  note_replaced_callbacks();
  all.running.push_back(this);
  fit_hooks_to_sessions();
  while_stopped_.reset();
  recorder_.start();
}

void Session::stop() {
  Sessions& all = sessions();
  const std::scoped_lock lock(all.mutex);
  if (!recorder_.running()) return;
  note_replaced_callbacks();
  recorder_.stop();
  all.running.erase(std::find(all.running.begin(), all.running.end(), this));
  fit_hooks_to_sessions();
}

void Session::reset() {
  const std::scoped_lock lock(sessions().mutex);
  if (recorder_.running()) {
    note_replaced_callbacks();
    fit_hooks_to_sessions();
  }
  while_stopped_.reset();
  recorder_.reset();
}

Counts Session::counts() {
  const std::scoped_lock lock(sessions().mutex);
  if (recorder_.running()) note_replaced_callbacks();
  if (while_stopped_) return *while_stopped_;
  auto table = std::make_shared<Table>(recorder_.snapshot());
  describe_kokkos(table->run);
  Counts counts(std::move(table));
  if (!recorder_.running()) while_stopped_ = counts;
  return counts;
}

void Session::note_replaced_callbacks() {
  for (Session* session : sessions().running) {
    const std::vector<std::string> replaced = replaced_callbacks(session->recorder_.options().channels);
    if (replaced.empty()) continue;
    session->recorder_.add_fault("something replaced kbudget's callbacks while it was counting (" +
                                 join(replaced, ", ") +
                                 "); start other tools, such as Tpetra's counters and timers, and Kokkos itself "
                                 "before the counter");
  }
}

void Session::fit_hooks_to_sessions() {
  bool timed = false;
  bool fenced = false;
  for (const Session* session : sessions().running) {
    timed |= session->recorder_.options().timing != Timing::off;
    fenced |= session->recorder_.options().timing == Timing::fenced;
  }
  if (sessions().running.empty()) {
    remove_hooks();
  } else {
    install_hooks(timed, fenced);
  }
}

// Kokkos may clear the slots next, which would look like another tool replacing them.
void Session::on_finalize() {
  Sessions& all = sessions();
  const std::scoped_lock lock(all.mutex);
  note_replaced_callbacks();
  for (Session* session : all.running) session->recorder_.stop();
  all.running.clear();
  all.finalized = true;
  remove_hooks();
}

}  // namespace kbudget::detail
