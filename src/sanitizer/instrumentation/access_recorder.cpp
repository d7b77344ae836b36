#include "sanitizer/instrumentation/access_recorder.hpp"

#include "sanitizer/instrumentation/current_stack.hpp"

namespace kbudget::detail::sanitizer {

AccessRecorder::AccessRecorder()
    : cells_([this](SiteNumber a, SiteNumber b) { return site(a).guard == site(b).guard; }) {}

SiteNumber AccessRecorder::find_site(const void* caller, std::uint64_t key, Guard guard) {
  SiteNumber& number = numbers_[key];
  if (number == 0) {
    SharedStack& stack = stacks_[key];
    if (!stack) stack = stack_of_access(caller);
    // When one launch has used up the numbers, its further sites have no line of their own, and go by the launch's.
    const bool is_last = sites_.size() >= unguarded - 2U;
    if (sites_.size() < unguarded - 1U)
      sites_.push_back({is_last ? std::make_shared<const CallStack>(std::vector<std::uint64_t>()) : stack, guard});
    number = static_cast<SiteNumber>((sites_.size() - 1) | (guard == no_guard ? unguarded : 0U));
  }
  return number;
}

void AccessRecorder::add(ByteRange range, Access access, const void* caller, std::uint64_t key, Guard guard) {
  const std::size_t slot = slot_of(key);
  if (const std::uint64_t stored = guard == no_guard ? key : ~key; recent_keys_[slot] != stored) {
    recent_sites_[slot] = find_site(caller, key, guard);
    recent_keys_[slot] = stored;
  }
  cells_.add(range, access, recent_sites_[slot]);
}

Footprint AccessRecorder::take(Places& places, PlaceId launch) {
  Footprint footprint = cells_.take([&](SiteNumber number) {
    Site& found = site(number);
    if (found.guard != no_guard && (number & unguarded) != 0) return places.in_kernel(launch, found.stack, no_guard);
    if (found.place == 0 || found.launch != launch) {
      found.launch = launch;
      found.place = launch != 0 ? places.in_kernel(launch, found.stack, found.guard)
                                : places.of_call(UseKind::host_code, "", found.stack);
    }
    return found.place;
  });
  if (sites_.size() > unguarded / 4U) {
    recent_keys_.fill(0);
    numbers_.clear();
    sites_.resize(1);
  }
  constexpr std::size_t most_stacks = 200'000;
  if (stacks_.size() > most_stacks) stacks_.clear();
  return footprint;
}

}  // namespace kbudget::detail::sanitizer
