#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "counting/observers.hpp"
#include "counting/recording.hpp"
#include "model/table.hpp"

namespace kbudget::detail {

class ThreadLog;

/// Turns the events of all threads into a table. Calls to one recorder must not overlap.
///
/// A thread's log outlives the thread and serves the next one, so memory follows the threads alive at once.
class Recorder final : private ObserverProvider {
 public:
  explicit Recorder(RecorderOptions options = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() override;

  void start();
  void stop();
  void reset();
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] const RecorderOptions& options() const { return options_; }

  /// Says why the counts since the last reset cannot be trusted.
  void add_fault(const std::string& fault) { run_.faults.insert(fault); }

  /// Leaves to the caller what only Kokkos knows: backend, version and threads.
  [[nodiscard]] Table snapshot() const;

 private:
  class ThreadSlot;

  void collect_waste() const;
  [[nodiscard]] unsigned channels() const override;
  Observer& acquire() override;
  void release(Observer& observer, bool thread_ended) override;

  RecorderOptions options_;
  std::unique_ptr<Recording> recording_;
  std::vector<std::unique_ptr<ThreadSlot>> slots_;
  RunInfo run_;
  std::vector<std::string> open_at_stop_;
  bool running_ = false;
  std::int64_t started_ns_ = 0;
};

}  // namespace kbudget::detail
