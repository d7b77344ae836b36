#include "simulated_gpu/scheduler.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "sanitizer/instrumentation/kernel_accesses.hpp"
#include "simulated_gpu/streams.hpp"
#include "util/at_exit.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

using sanitizer::Awaited;
using State = TeamTurns::State;

// Each is two mappings, and a process has 65,530 at most.
constexpr std::size_t most_stacks = 16384;
// Half of the serial numbers that a strand has room for.
constexpr auto most_checked_units = static_cast<std::int64_t>(strand_bit / one_serial / 2);

Awaited awaited_in(State state) {
  if (state == State::spinning) return Awaited::nobody;
  if (state == State::before_write) return Awaited::lanes_in_step;
  return state == State::with_team ? Awaited::team : Awaited::lanes;
}

StageNames names_in(const Work& work) {
  if (work.indices == nullptr)
    return {{}, {}, true, work.kind == Work::Kind::teams ? static_cast<std::size_t>(work.lanes) : 0};
  const IndexSpace& space = *work.indices;
  const auto rank = static_cast<std::ptrdiff_t>(space.rank);
  return {{space.lower.begin(), space.lower.begin() + rank},
          {space.extents.begin(), space.extents.begin() + rank},
          space.is_first_fastest};
}

char* first_of(ByteRange range) { return static_cast<char*>(const_cast<void*>(range.data())); }

}  // namespace

__thread Scheduler* Scheduler::running_ = nullptr;

Scheduler::~Scheduler() {
  if (!has_told_of_offers_) return;
  const LockedDevice locked;
  sanitizer::remove_stack(ByteRange::at(&offers_, sizeof(offers_)));
  for (const auto& stack : stacks_) sanitizer::remove_stack(stack->fiber.stack());
}

void Scheduler::run(const Work& work, bool is_checked) {
  if (is_checked && work.units.end > most_checked_units) {
    sanitizer::note_hooks();  // Nothing has run unchecked.
    throw std::length_error(
        "kbudget cannot check a kernel of more than 2^34 iterations; split it, or build with KBUDGET_TRACK_MEMORY=OFF");
  }
  const AtExit restore([before = std::exchange(running_, this)] { running_ = before; });
  work_ = &work;
  is_checked_ = is_checked;
  places_ = static_cast<std::size_t>(work.team_size) * static_cast<std::size_t>(work.lanes);
  next_unit_ = work.units.begin;
  starts_left_ = 1;
  retries_left_ = 0;
  // After an exception, a team is left over.
  if (team_ != nullptr) idle_teams_.push_back(std::exchange(team_, nullptr));
  caller_.calls.keys[0] = 0;
  if (is_checked) {
    sanitizer::begin_stage(names_in(work), {wait_for_lanes, let_others_run, abandon});
    caller_stack_end_ = sanitizer::running_kernel().closure.begin;
    if (!std::exchange(has_told_of_offers_, true)) sanitizer::add_stack(ByteRange::at(&offers_, sizeof(offers_)));
  }
  choose();
  serve();
  idle_stacks_.erase(std::remove(idle_stacks_.begin(), idle_stacks_.end(), &caller_), idle_stacks_.end());
  if (!is_checked) return;
  sanitizer::end_stage();
  if (caller_.calls.keys[0] != 0) sanitizer::note_hooks();
}

void Scheduler::serve_for_ever() { running_->serve(); }

void Scheduler::serve() {
  if (sigsetjmp(stack_->on_abandoning, 0) != 0) end_thread();
  while (team_ != nullptr || stack_ != &caller_) {
    Stack* const next = team_ != nullptr ? team_->stacks[place_] : &caller_;
    if (next == nullptr) {
      run_thread();
      end_thread();
    } else {
      idle_stacks_.push_back(stack_);
      switch_to(*next);
    }
  }
}

void Scheduler::run_thread() {
  Team& team = *team_;
  divisions_ = 0;
  if (is_checked_)
    team.order.begin_thread(place_, stack_ == &caller_ ? caller_stack_end_ : stack_->fiber.stack().end, stack_->calls);
  work_->code.run(work_->code.context, static_cast<int>(team.unit), static_cast<int>(place_),
                  first_of(team.own_scratch[0]), first_of(team.own_scratch[1]));
}

void Scheduler::end_thread() {
  if (is_checked_) team_->order.end_thread();
  team_->stacks[place_] = nullptr;
  team_->turns.stop(place_, State::ended);
  choose();
}

void Scheduler::begin_team() {
  if (idle_teams_.empty()) {
    idle_teams_.push_back(teams_.emplace_back(std::make_unique<Team>()).get());
    teams_.back()->number = teams_.size() - 1;
  }
  // The lowest number, so that earlier kernels have no say in which states of a random pool this one takes.
  const auto first = std::min_element(idle_teams_.begin(), idle_teams_.end(),
                                      [](const Team* a, const Team* b) { return a->number < b->number; });
  Team& team = *(team_ = *first);
  *first = idle_teams_.back();
  idle_teams_.pop_back();
  team.unit = has_iterations() ? next_unit_ : next_unit_++;
  team.turns.begin(static_cast<std::size_t>(work_->team_size), static_cast<std::size_t>(work_->lanes));
  if (team.stacks.size() < places_) team.stacks.resize(places_);
  for (const std::size_t level : {0U, 1U})
    team.own_scratch[level] = team.scratch[level].reserve(work_->scratch_bytes[level]);
  team.has_handed_on = team.has_lost_thread = false;
  team.absent_place.reset();
  if (is_checked_)
    team.order.begin(team.unit, team.own_scratch, has_iterations() ? 0 : static_cast<std::size_t>(work_->lanes));
}

// Each round begins as many teams as already spin, so that a wait for all of them takes few rounds.
void Scheduler::choose_team() {
  const bool can_begin = next_unit_ < work_->units.end &&
                         (spinning_teams_.empty() || (work_->kind != Work::Kind::iterations_in_order &&
                                                      (spinning_teams_.size() + 1) * places_ <= most_stacks));
  if (can_begin && (spinning_teams_.empty() || starts_left_ > 0)) {
    if (!spinning_teams_.empty()) --starts_left_;
    begin_team();
  } else if (!spinning_teams_.empty()) {
    if (retries_left_ == 0) retries_left_ = spinning_teams_.size();
    starts_left_ = --retries_left_ == 0 ? spinning_teams_.size() : 0;
    team_ = spinning_teams_.front();
    spinning_teams_.pop_front();
    team_->turns.wake_spinners();
    team_->order.resume();
  }
}

void Scheduler::choose() {
  met_.at = State::ready;
  for (;;) {
    if (team_ == nullptr) choose_team();
    if (team_ == nullptr) return;
    if (const std::optional<std::size_t> place = team_->turns.choose(met_)) {
      place_ = *place;
      if (is_checked_ && met_.at != State::ready) team_->order.meet(awaited_in(met_.at));
      return;
    }
    Team& team = *std::exchange(team_, nullptr);
    if (team.turns.has_spinners()) {
      if (work_->kind == Work::Kind::iterations) hand_on_iterations(team, sanitizer::running_iteration());
      spinning_teams_.push_back(&team);
    } else {
      if (is_checked_) team.order.end();
      idle_teams_.push_back(&team);
    }
  }
}

void Scheduler::hand_on_iterations(Team& team, std::int64_t running) {
  if (!std::exchange(team.has_handed_on, true)) next_unit_ = std::max(running, team.unit) + 1;
}

Units Scheduler::next_iterations() {
  if (team_->has_handed_on) return {0, 0};
  const std::int64_t begin = next_unit_;
  next_unit_ = std::min(work_->units.end, ((begin / work_->piece_size) + 1) * work_->piece_size);
  return {begin, next_unit_};
}

Scheduler::Stack& Scheduler::idle_stack() {
  if (idle_stacks_.empty()) {
    Stack& made = *stacks_.emplace_back(std::make_unique<Stack>(stacks_.size()));
    if (is_checked_) sanitizer::add_stack(made.fiber.stack());
    return made;
  }
  Stack& idle = *idle_stacks_.back();
  idle_stacks_.pop_back();
  return idle;
}

void Scheduler::switch_to(Stack& next) {
  if (&next != stack_) std::exchange(stack_, &next)->fiber.switch_to(next.fiber);
}

TeamTurns::Met Scheduler::wait(State state, Meeting meeting, void* offer) {
  Team& team = *team_;
  const std::size_t place = place_;
  const int divisions = divisions_;
  std::optional<sanitizer::TeamOrder::Paused> paused;
  if (is_checked_) paused = team.order.pause_thread(awaited_in(state));
  team.stacks[place] = stack_;
  team.turns.stop(place, state, meeting, offer);
  choose();
  Stack* const next = team_->stacks[place_];
  switch_to(next != nullptr ? *next : idle_stack());
  divisions_ = divisions;
  if (paused) team.order.resume_thread(*paused, place, awaited_in(state));
  return met_;
}

void Scheduler::note_absence(const TeamTurns::Met& met, const void* caller) {
  Team& team = *team_;
  if (met.at == State::ready) {
    if (team.absent_place != place_) return;
    team.absent_place.reset();
    sanitizer::add_divergence(team.first_place, team.first_stack, place_, sanitizer::stack_of_meeting(caller));
  } else if (met.absent && (met.at == State::with_lanes || team.turns.has_ended(*met.absent))) {
    sanitizer::add_divergence(place_, sanitizer::stack_of_meeting(caller), *met.absent, nullptr);
  } else if (met.absent) {
    team.first_place = place_;
    team.first_stack = sanitizer::stack_of_meeting(caller);
    team.absent_place = met.absent;
  }
}

void* const* Scheduler::meet(State state, Meeting meeting, void* offer, const void* caller) {
  const sanitizer::Unobserved unobserved;
  const TeamTurns::Met met = wait(state, meeting, offer);
  if (is_checked_ && !team_->has_lost_thread) note_absence(met, caller);
  if (met.at == State::ready || offer == nullptr) return nullptr;
  divide_lanes(false);
  const std::size_t count = state == State::with_team ? places_ : static_cast<std::size_t>(work_->lanes);
  std::copy_n(team_->turns.offers().begin(), count, offers_.begin());
  return offers_.data();
}

void Scheduler::divide_lanes(bool waits) {
  if (work_->lanes == 1) return;
  const sanitizer::Unobserved unobserved;
  if (divisions_ == 0 && waits) wait(State::before_division);
  if (divisions_++ == 0 && is_checked_) sanitizer::set_lanes_alike(false);
}

void Scheduler::join_lanes(bool waits) {
  if (work_->lanes == 1 || --divisions_ > 0) return;
  const sanitizer::Unobserved unobserved;
  if (is_checked_) sanitizer::set_lanes_alike(true);
  if (waits) wait(State::with_lanes);
}

std::optional<bool> Scheduler::wait_for_lanes(Address written) {
  const TeamTurns::Met met = running_->wait(State::before_write, {ByteRange{written, written}.data(), 0});
  return met.at != State::ready ? std::optional(met.are_all_alike) : std::nullopt;
}

void Scheduler::let_others_run(bool has_just_begun_to_spin) {
  Team& team = *running_->team_;
  if (has_just_begun_to_spin) team.turns.note_progress();
  running_->wait(State::spinning);
  if (team.has_handed_on) sanitizer::stop_iterations();
}

void Scheduler::abandon() {
  Scheduler& own = *running_;
  own.team_->has_lost_thread = true;
  if (own.has_iterations()) own.hand_on_iterations(*own.team_, sanitizer::running_iteration());
  siglongjmp(own.stack_->on_abandoning, 1);
}

}  // namespace kbudget::detail::gpu::driver
