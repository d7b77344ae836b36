#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "counting/observers.hpp"

namespace kbudget::detail {

/// Keeps the first events of this process with their times, for a Chrome trace.
class Timeline final : private ObserverProvider {
 public:
  /// For all ranks together.
  static constexpr std::int64_t max_events = 500'000;

  /// Times count from `origin_unix_ns`, which all ranks share.
  Timeline(std::int64_t rank, std::int64_t ranks, std::int64_t origin_unix_ns);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() override;

  /// Stops listening, and returns the trace events as JSON objects, one a line.
  std::string finish();

 private:
  class Track;

  [[nodiscard]] unsigned channels() const override { return all_channels; }
  Observer& acquire() override;
  void release(Observer& observer, bool thread_ended) override;

  std::int64_t rank_;
  std::int64_t origin_ns_;
  std::atomic<std::int64_t> room_;
  std::vector<std::unique_ptr<Track>> tracks_;
};

}  // namespace kbudget::detail
