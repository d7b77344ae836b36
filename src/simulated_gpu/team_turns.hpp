#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "kbudget/simulated_gpu/driver.hpp"

namespace kbudget::detail::gpu::driver {

/// Which lane of which thread of one team runs next. A thread's lanes take turns until all have ended or wait for the
/// team, and only then does the next thread begin.
class TeamTurns {
 public:
  /// Of the lanes that wait for each other, those in the earliest state go on first.
  enum class State : std::uint8_t { ready, spinning, before_write, before_division, with_lanes, with_team, ended };

  /// A meeting that has just ended, and the first place to go on from it.
  struct Met {
    State at = State::ready;
    bool are_all_alike = false;
    std::optional<std::size_t> absent{};  ///< A place that has ended, or waits elsewhere.
  };

  void begin(std::size_t threads, std::size_t lanes);
  /// The running place stops.
  void stop(std::size_t place, State state, Meeting meeting = {}, void* offer = nullptr);
  /// A thread has done something for which one that spins may have waited.
  void note_progress() { has_progress_ = true; }
  void wake_spinners();

  /// None if all have ended, or if those that could run only spin. `met` changes if it is the first after a meeting.
  std::optional<std::size_t> choose(Met& met) {
    // The usual case: threads of one lane, one after the other.
    if (lanes_ == 1 && next_ < states_.size() && states_[next_] == State::ready) {
      thread_ = next_;
      return next_++;
    }
    return search(met);
  }

  [[nodiscard]] bool has_spinners() const { return spinners_ > 0; }
  [[nodiscard]] bool has_ended(std::size_t place) const { return states_[place] == State::ended; }
  /// Of the last meeting, by place or by lane. Null for one that was not at it.
  [[nodiscard]] const std::vector<void*>& offers() const { return gathered_; }

 private:
  std::optional<std::size_t> search(Met& met);
  /// Lets those of these places go on that are in this state.
  Met release(std::size_t first, std::size_t count, State state);
  bool release_lanes(Met& met);

  std::size_t lanes_ = 1;
  std::vector<State> states_;
  std::vector<Meeting> meetings_;
  std::vector<void*> offers_;
  std::vector<void*> gathered_;
  std::size_t thread_ = 0;  ///< The first place of the one whose turn it is.
  std::size_t next_ = 0;
  std::size_t spinners_ = 0;
  std::size_t with_team_ = 0;
  bool has_progress_ = false;
};

}  // namespace kbudget::detail::gpu::driver
