#pragma once

#include <array>
#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "sanitizer/instrumentation/kernel_threads.hpp"
#include "simulated_gpu/fiber.hpp"
#include "simulated_gpu/scratch.hpp"
#include "simulated_gpu/team_turns.hpp"

namespace kbudget::detail::gpu::driver {

/// Runs the threads of a kernel on one CPU thread. They are plain calls until one waits; it then keeps its stack, and
/// the next gets another. A team runs to its end before the next begins, unless it only spins. A call that takes
/// iterations counts as a team of one thread.
class Scheduler {
 public:
  using State = TeamTurns::State;

  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  /// The one whose kernel the calling CPU thread is running.
  static Scheduler* running() { return running_; }

  /// All accesses are hidden meanwhile, but for those of the threads if it `is_checked`.
  void run(const Work& work, bool is_checked);

  // For the running thread. `caller` is the return address into its code.
  void* const* meet(State state, Meeting meeting, void* offer, const void* caller);
  void divide_lanes(bool waits);
  void join_lanes(bool waits);
  Units next_iterations();
  /// No other thread that has begun and not ended has it.
  [[nodiscard]] std::size_t thread_number() const { return (team_->number * places_) + place_; }

 private:
  struct Stack {
    Stack() = default;
    explicit Stack(std::size_t number) : fiber(serve_for_ever, number) {}

    Fiber fiber;
    sanitizer::OpenCalls calls{};
    sigjmp_buf on_abandoning{};
  };
  struct Team {
    std::size_t number = 0;  ///< Among those that this scheduler has.
    std::int64_t unit = 0;
    TeamTurns turns;
    std::vector<Stack*> stacks;  ///< By place. Null before it begins.
    std::array<Scratch, 2> scratch;
    std::array<ByteRange, 2> own_scratch{};
    sanitizer::TeamOrder order;
    bool has_handed_on = false;  ///< Its later iterations.
    bool has_lost_thread = false;
    /// Of a meeting that not all have reached: who names it, and the one that waits elsewhere.
    std::size_t first_place = 0;
    std::optional<std::size_t> absent_place;
    SharedStack first_stack;
  };

  static void serve_for_ever();
  /// Runs the threads that have not begun. It returns only on the caller's stack, when all work is done.
  void serve();
  void run_thread();
  void end_thread();
  /// Sets `team_` and `place_`; the first is null when all work is done.
  void choose();
  void choose_team();
  void begin_team();
  void switch_to(Stack& next);
  Stack& idle_stack();
  /// Returns what it was the first to go on from.
  TeamTurns::Met wait(State state, Meeting meeting = {}, void* offer = nullptr);
  void note_absence(const TeamTurns::Met& met, const void* caller);
  [[nodiscard]] bool has_iterations() const { return work_->indices != nullptr; }
  void hand_on_iterations(Team& team, std::int64_t running);

  static std::optional<bool> wait_for_lanes(Address written);
  static void let_others_run(bool has_just_begun_to_spin);
  static void abandon();

  [[gnu::tls_model("initial-exec")]] static __thread Scheduler* running_;

  const Work* work_ = nullptr;
  bool is_checked_ = false;
  std::size_t places_ = 1;  ///< In each team.
  std::int64_t next_unit_ = 0;
  Team* team_ = nullptr;
  std::size_t place_ = 0;
  int divisions_ = 0;  ///< That the running thread is in.
  TeamTurns::Met met_;
  std::array<void*, max_team_size> offers_{};  ///< Device code reads them, so they count as a stack.
  bool has_told_of_offers_ = false;

  std::vector<std::unique_ptr<Team>> teams_;
  std::vector<Team*> idle_teams_;
  std::deque<Team*> spinning_teams_;
  std::size_t starts_left_ = 0;  ///< Before those that spin get their next turn.
  std::size_t retries_left_ = 0;

  Stack caller_;
  Address caller_stack_end_ = 0;
  Stack* stack_ = &caller_;
  std::vector<std::unique_ptr<Stack>> stacks_;
  std::vector<Stack*> idle_stacks_;
};

}  // namespace kbudget::detail::gpu::driver
