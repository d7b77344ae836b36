#include "sanitizer/shadow/places.hpp"

namespace kbudget::detail {

PlaceId Places::add(Place place) {
  places_.push_back(std::move(place));
  return static_cast<PlaceId>(places_.size() - 1);
}

PlaceId Places::of_call(UseKind kind, const std::string& label, const SharedStack& stack) {
  auto& by_label = calls_[{stack->key, kind}];
  if (const auto known = by_label.find(label); known != by_label.end()) return known->second;
  // Labels that hold the number of a step never repeat. One place then stands for all further ones, with the
  // latest label.
  constexpr std::size_t most_labels = 1024;
  if (by_label.size() < most_labels) return by_label[label] = add({kind, label, stack});
  PlaceId& further = further_labels_[{stack->key, kind}];
  if (further == 0) further = add({kind, "", stack});
  places_[further].label = label;
  return further;
}

PlaceId Places::in_kernel(PlaceId launch, const SharedStack& stack, Guard guard) {
  PlaceId& id = in_kernels_[{launch, stack->key, guard}];
  if (id == 0) id = add({UseKind::kernel, "", stack, launch, guard});
  return id;
}

PlaceId Places::stricter(PlaceId earlier, PlaceId later) {
  const Place& place = places_[later];
  if (place.guard == no_guard || place.guard == places_[earlier].guard) return later;
  return places_[earlier].guard == no_guard ? earlier : in_kernel(place.launch, place.stack, no_guard);
}

}  // namespace kbudget::detail
