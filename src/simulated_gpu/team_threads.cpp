// The threads of a team take turns on one CPU thread, in the order of their ranks. Each runs until it ends or meets
// the others. They are plain calls until the first meeting; from then on each of the later ranks has its own stack.
#include "team_threads.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "fiber.hpp"
#include "kbudget/simulated_gpu/driver.hpp"
#include "sanitizer/instrumentation/kernel_accesses.hpp"
#include "simulated_gpu/streams.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
    if (shared_.empty()) return;
    const LockedDevice locked;
    for (const ByteRange range : shared_) sanitizer::remove_lasting_device_memory(range);
  }

  void run(int size, void (*thread)(const void*, int), const void* context) {
    thread_ = thread;
    context_ = context;
    size_ = static_cast<std::size_t>(size);
    met_ = false;
    for (rank_ = 0; rank_ < size_ && !met_; ++rank_) {
      first_ = rank_;
      thread_(context_, static_cast<int>(rank_));
      if (met_) end_thread();
    }
    rank_ = 0;
  }

  void* const* meet(void* offer) {
    if (!met_) {
      met_ = true;
      const sanitizer::Unobserved unobserved;
      std::fill_n(offers_.begin(), size_, nullptr);
      std::fill_n(ended_.begin(), size_, false);
      // The threads read each other's offers, which are on their stacks.
      if (shared_.empty()) share_with_kernels(ByteRange::at(&offers_, sizeof(offers_)));
      while (fibers_.size() < size_ - 1)
        share_with_kernels(fibers_.emplace_back(std::make_unique<Fiber>(run_fiber))->stack());
    }
    offers_[rank_] = offer;
    pass_turn();
    return std::exchange(all_arrived_, false) ? offers_.data() : nullptr;
  }

  [[nodiscard]] int rank() const { return static_cast<int>(rank_); }

  static Team& of_this_thread() {
    thread_local Team team;
    return team;
  }

 private:
  static void run_fiber() {
    sanitizer::OpenCalls calls;
    for (Team& team = of_this_thread();; team.end_thread()) {
      sanitizer::thread_state.context = {0, &calls, team.fiber_of(team.rank_).stack().end, no_guard, 0, 0};
      team.thread_(team.context_, team.rank());
    }
  }

  void share_with_kernels(ByteRange range) {
    if (!checks_accesses()) return;
    sanitizer::add_lasting_device_memory(shared_.emplace_back(range));
  }

  // Returns on the caller's stack when the team has ended, and on a fiber when a later team needs it.
  void end_thread() {
    offers_[rank_] = nullptr;
    ended_[rank_] = true;
    pass_turn();
  }

  void pass_turn() {
    const std::size_t from = rank_;
    const auto find_running = [&](std::size_t start) {
      while (start < size_ && ended_[start]) ++start;
      return start;
    };
    rank_ = find_running(from + 1);
    if (rank_ == size_) {
      rank_ = find_running(first_);
      all_arrived_ = rank_ != size_;
      if (!all_arrived_) rank_ = first_;
    }
    if (rank_ == from) return;
    const sanitizer::CallContext own = sanitizer::thread_state.context;
    fiber_of(from).switch_to(fiber_of(rank_));
    sanitizer::thread_state.context = own;
  }

  Fiber& fiber_of(std::size_t rank) { return rank == first_ ? caller_ : *fibers_[rank - 1]; }

  void (*thread_)(const void*, int) = nullptr;
  const void* context_ = nullptr;
  std::size_t size_ = 0;
  std::size_t rank_ = 0;
  std::size_t first_ = 0;  // the rank that runs on the caller's stack; lower ones have ended
  bool met_ = false;
  bool all_arrived_ = false;
  std::array<void*, max_team_size> offers_{};
  std::array<bool, max_team_size> ended_{};
  std::vector<ByteRange> shared_;
  Fiber caller_;
  std::vector<std::unique_ptr<Fiber>> fibers_;
};

}  // namespace

void run_team(int team_size, void (*thread)(const void* context, int rank), const void* context) {
  Team::of_this_thread().run(team_size, thread, context);
}

void* const* meet_team(void* offer) { return Team::of_this_thread().meet(offer); }

int running_team_rank() noexcept { return Team::of_this_thread().rank(); }

}  // namespace kbudget::detail::gpu::driver
