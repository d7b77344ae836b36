// What the driver tells of the threads of a checked kernel. Between two threads, all accesses are hidden.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>

#include "sanitizer/instrumentation/running_kernel.hpp"
#include "sanitizer/instrumentation/thread_state.hpp"

namespace kbudget::detail::sanitizer {

/// Whom a thread waits for.
enum class Awaited : std::uint8_t {
  nobody,
  lanes_in_step,  ///< Before a write.
  lanes,
  team,
};

/// The order within one team. A stage of iterations has one for each stack that runs them.
class TeamOrder {
 public:
  /// `unit` is the team's number, or that of the first iteration to run.
  void begin(std::int64_t unit, const std::array<ByteRange, 2>& scratch, std::size_t lanes);
  /// After other teams have run.
  void resume();
  void end();
  /// The threads that wait for these go on next.
  void meet(Awaited whom);

  /// On the thread's stack, which ends at `stack_end`.
  void begin_thread(std::size_t place, Address stack_end, OpenCalls& calls);
  void end_thread();

  /// What a thread keeps on its stack while others run.
  struct Paused {
    Address skipped_begin;
    CallContext context;
    Viewpoint viewpoint;
    Strand lanes_alike_since;
    std::unique_ptr<ThreadHistory> history;
  };
  Paused pause_thread(Awaited whom);
  void resume_thread(Paused& paused, std::size_t place, Awaited whom);

 private:
  /// What the threads at a meeting bring to it.
  struct News {
    Knowledge seen = 0;
    bool has_fence = false;
  };

  std::int64_t unit_ = 0;
  std::size_t lanes_ = 0;
  std::array<ByteRange, 2> scratch_{};
  Strand barrier_ = 0;
  Strand lanes_met_ = 0;
  News arriving_;
  News at_barrier_;
  std::unordered_map<std::size_t, Knowledge> seen_by_thread_;
};

/// `names.lanes` is 1 or more for teams.
void begin_stage(StageNames names, const ThreadControl& control);
void end_stage();
/// The number of the running iteration.
std::int64_t running_iteration();
/// The running iteration is the last on its stack.
void stop_iterations();
/// False after `stop_iterations`.
bool begin_iteration();

/// Whether the lanes of the running thread now run the same code, or each its own share.
void set_lanes_alike(bool are_alike);

/// The site of a meeting, whose function has the return address `caller`.
SharedStack stack_of_meeting(const void* caller);
/// The thread at `place` waits at `stack`. The `other` waits elsewhere, or never comes if it has no stack.
void add_divergence(std::size_t place, const SharedStack& stack, std::size_t other, const SharedStack& other_stack);

}  // namespace kbudget::detail::sanitizer
