#pragma once

#include <optional>
#include <utility>

#include "counting/recorder.hpp"
#include "kbudget/counts.hpp"

namespace kbudget::detail {

/// A recorder that has Kokkos' callbacks while it runs, and notices when they are taken away. Safe from any thread.
class Session {
 public:
  explicit Session(RecorderOptions options) : recorder_(std::move(options)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { stop(); }

  void start();
  void stop();
  void reset();
  [[nodiscard]] Counts counts();

 private:
  static void note_replaced_callbacks();
  static void fit_hooks_to_sessions();
  static void on_finalize();

  Recorder recorder_;
  std::optional<Counts> while_stopped_;  ///< Spares all but the first query a snapshot.
};

}  // namespace kbudget::detail
