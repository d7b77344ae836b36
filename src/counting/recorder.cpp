#include "counting/recorder.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "counting/mpi_events.hpp"
#include "counting/sanitizer_events.hpp"
#include "counting/snapshot.hpp"
#include "counting/thread_log.hpp"
#include "util/loaded_mpi.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

// Holds a log in place, because the thread keeps its address across a reset.
class Recorder::ThreadSlot {
 public:
  ThreadSlot(const RecorderOptions& options, Recording& recording, std::size_t number)
      : number_(static_cast<std::uint32_t>(number)), log_(std::in_place, options, recording, number_) {}

  ThreadLog& log() { return *log_; }  // NOLINT(bugprone-unchecked-optional-access): it is never empty.

  void restart(const RecorderOptions& options, Recording& recording) {
    const std::vector<std::string> regions = log().open_regions();
    log_.emplace(options, recording, number_).resume_in(regions);
  }

  bool in_use = false;

 private:
  std::uint32_t number_;
  std::optional<ThreadLog> log_;
};

Recorder::Recorder(RecorderOptions options) : options_(std::move(options)), recording_(std::make_unique<Recording>()) {}

Recorder::~Recorder() { stop(); }

void Recorder::start() {
  if (running_) return;
  // Whether these were left while nobody was looking is unknown, and with it where later events belong.
  run_.interrupted_regions.insert(open_at_stop_.begin(), open_at_stop_.end());
  open_at_stop_.clear();
  recording_->order.forget();
  run_.measured = running_ = true;
  run_.idle_since_reset = false;
  started_ns_ = clock_ns();
  subscribe_to_mpi_calls();
  begin_tracking();
  add_provider(*this);
}

void Recorder::stop() {
  if (!running_) return;
  collect_waste();
  remove_provider(*this);
  running_ = false;
  run_.elapsed_ns += clock_ns() - started_ns_;
}

void Recorder::reset() {
  begin_tracking();
  with_threads_paused([&] {
    auto fresh = std::make_unique<Recording>();
    for (const auto& slot : slots_) slot->restart(options_, *fresh);
    recording_ = std::move(fresh);
    const bool measured = run_.measured;
    run_ = {};
    run_.measured = measured;
    run_.idle_since_reset = measured && !running_;
    open_at_stop_.clear();
    started_ns_ = clock_ns();
  });
}

void Recorder::collect_waste() const {
  if (!has_simulated_gpu()) return;
  find_sanitizer()->flush();
  with_threads_paused([&] {
    for (const auto& slot : slots_) slot->log().catch_up();
  });
}

Table Recorder::snapshot() const {
  if (running_) collect_waste();
  Table table;
  with_threads_paused([&] {
    std::vector<const ThreadLog*> logs;
    logs.reserve(slots_.size());
    for (const auto& slot : slots_) {
      slot->log().catch_up();
      logs.push_back(&slot->log());
    }
    table.run = run_;
    if (std::none_of(logs.begin(), logs.end(), [](const ThreadLog* log) { return log->overflowed(); })) {
      take_snapshot(logs, *recording_, table);
    } else {
      table.run.faults.insert("a thread passed the limit of " + std::to_string(options_.max_rows) +
                              " distinct rows or " + format_bytes(static_cast<std::int64_t>(options_.max_bytes)) +
                              " for them; keep step numbers out of labels, and pop every region");
    }
  });
  RunInfo& run = table.run;
  run.open_regions.insert(run.open_regions.end(), open_at_stop_.begin(), open_at_stop_.end());
  run.timing = options_.timing;
  run.hardware_counters = options_.hardware_counters;
  run.mpi_calls_observed = mpi_calls_observed();
  run.missed_mpi_calls = has_simulated_gpu() && !run.mpi_calls_observed && was_mpi_started();
  run.missed_waste = has_simulated_gpu() && find_sanitizer()->missed_waste();
  run.counts_initializations = true;
  run.memory_tracking = memory_tracking();
  run.device_unused = has_simulated_gpu() && !find_sanitizer()->activity->is_used;
  if (has_simulated_gpu_of_other_release())
    run.faults.insert("the program's simulated GPU is from another release of kbudget; build it again with this one");
  if (running_) run.elapsed_ns += clock_ns() - started_ns_;
  if (run.timing == Timing::off) run.elapsed_ns = 0;
  if (!run.measured) run.faults.insert("the counter was never started; call start() before the work");
  return table;
}

unsigned Recorder::channels() const {
  return options_.channels | (options_.timing == Timing::off ? 0U : 1U << end_channel);
}

Observer& Recorder::acquire() {
  auto free = std::find_if(slots_.begin(), slots_.end(), [](const auto& slot) { return !slot->in_use; });
  if (free == slots_.end())
    free = slots_.insert(free, std::make_unique<ThreadSlot>(options_, *recording_, slots_.size()));
  (*free)->in_use = true;
  return (*free)->log();
}

void Recorder::release(Observer& observer, bool thread_ended) {
  for (const auto& slot : slots_) {
    ThreadLog& log = slot->log();
    if (&log != &observer) continue;
    std::vector<std::string>& named = thread_ended ? run_.open_regions : open_at_stop_;
    for (std::string& region : log.open_regions()) {
      if (!thread_ended || std::find(named.begin(), named.end(), region) == named.end()) {
        named.push_back(std::move(region));
      }
    }
    log.leave_all_regions();
    if (thread_ended) log.hand_over();
    slot->in_use = false;
  }
}

}  // namespace kbudget::detail
