#include "sanitizer/shadow/sites.hpp"

namespace kbudget::detail {

SiteNumber Sites::find(std::uint64_t key, Guard guard, const std::function<SharedStack()>& capture) {
  SiteNumber& number = numbers_[key];
  if (number == 0) {
    SharedStack& stack = stacks_[key];
    if (!stack) stack = capture();
    // When one launch has used up the numbers, its further sites have no line of their own, and go by the launch's.
    const bool is_last = sites_.size() >= unguarded - 2U;
    if (sites_.size() < unguarded - 1U)
      sites_.push_back({is_last ? std::make_shared<const CallStack>(std::vector<std::uint64_t>()) : stack, guard});
    number = static_cast<SiteNumber>((sites_.size() - 1) | (guard == no_guard ? unguarded : 0U));
  }
  return number;
}

PlaceId Sites::place_of(SiteNumber number, Places& places, PlaceId launch) {
  Site& site = sites_[number % unguarded];
  if (site.guard != no_guard && (number & unguarded) != 0) return places.in_kernel(launch, site.stack, no_guard);
  if (site.place == 0 || site.launch != launch) {
    site.launch = launch;
    site.place = launch != 0 ? places.in_kernel(launch, site.stack, site.guard)
                             : places.of_call(UseKind::host_code, "", site.stack);
  }
  return site.place;
}

void Sites::make_room() {
  if (sites_.size() > unguarded / 4U) {
    recent_.fill(0);
    numbers_.clear();
    sites_.resize(1);
  }
  constexpr std::size_t most_stacks = 200'000;
  if (stacks_.size() > most_stacks) stacks_.clear();
}

}  // namespace kbudget::detail
