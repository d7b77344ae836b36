#include "simulated_gpu/team_turns.hpp"

#include <algorithm>
#include <utility>

namespace kbudget::detail::gpu::driver {

void TeamTurns::begin(std::size_t threads, std::size_t lanes) {
  lanes_ = lanes;
  states_.assign(threads * lanes, State::ready);
  meetings_.resize(states_.size());
  offers_.resize(states_.size());
  gathered_.resize(states_.size());
  thread_ = next_ = spinners_ = with_team_ = 0;
  has_progress_ = false;
}

void TeamTurns::stop(std::size_t place, State state, Meeting meeting, void* offer) {
  states_[place] = state;
  meetings_[place] = meeting;
  offers_[place] = offer;
  spinners_ += state == State::spinning ? 1 : 0;
  with_team_ += state == State::with_team ? 1 : 0;
  has_progress_ |= state == State::ended;
}

void TeamTurns::wake_spinners() {
  std::replace(states_.begin(), states_.end(), State::spinning, State::ready);
  spinners_ = 0;
}

TeamTurns::Met TeamTurns::release(std::size_t first, std::size_t count, State state) {
  const auto begin = states_.begin() + static_cast<std::ptrdiff_t>(first);
  const auto leader = std::find(begin, begin + static_cast<std::ptrdiff_t>(count), state) - states_.begin();
  const Meeting meeting = meetings_[static_cast<std::size_t>(leader)];
  Met met{state, true};
  for (std::size_t place = first; place < first + count; ++place) {
    const bool is_here = states_[place] == state;
    if (is_here) states_[place] = State::ready;
    const bool is_alike =
        is_here && meetings_[place].operation == meeting.operation && meetings_[place].line == meeting.line;
    gathered_[place - first] = is_alike ? offers_[place] : nullptr;
    if (is_alike) continue;
    met.are_all_alike = false;
    if (!met.absent) met.absent = place;
  }
  return met;
}

bool TeamTurns::release_lanes(Met& met) {
  State earliest = State::ended;
  bool has_spinner = false;
  for (std::size_t place = thread_; place < thread_ + lanes_; ++place) {
    has_spinner |= states_[place] == State::spinning;
    if (states_[place] != State::spinning) earliest = std::min(earliest, states_[place]);
  }
  // A GPU has no wait before a write or a division, so the lane that spins may wait for what follows one.
  if (earliest > (has_spinner ? State::before_division : State::with_lanes)) return false;
  met = release(thread_, lanes_, earliest);
  return true;
}

std::optional<std::size_t> TeamTurns::search(Met& met) {
  for (;;) {
    for (; next_ < thread_ + lanes_; ++next_) {
      if (states_[next_] == State::ready) return next_++;
    }
    if (lanes_ > 1 && release_lanes(met)) {
      next_ = thread_;
      continue;
    }
    thread_ += lanes_;
    if (thread_ < states_.size()) continue;
    thread_ = next_ = 0;
    if (spinners_ > 0) {
      if (!std::exchange(has_progress_, false)) return std::nullopt;
      wake_spinners();
    } else if (std::exchange(with_team_, 0) > 0) {
      met = release(0, states_.size(), State::with_team);
    } else {
      return std::nullopt;
    }
  }
}

}  // namespace kbudget::detail::gpu::driver
