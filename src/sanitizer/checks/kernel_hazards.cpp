#include "sanitizer/checks/kernel_hazards.hpp"

#include <algorithm>

namespace kbudget::detail {

std::string KernelHazards::actor_of(Strand strand) const {
  if (names_.lower.empty() && names_.lanes == 0) return "";
  std::int64_t unit = std::max<std::int64_t>(order_.unit_of(strand), 0);
  if (names_.lower.empty()) {
    const std::size_t place = KernelOrder::place_of(strand);
    return (names_.lanes > 1 ? "lane " + std::to_string(place % names_.lanes) + " of " : "") + "thread " +
           std::to_string(place / names_.lanes) + " of team " + std::to_string(unit);
  }
  std::vector<std::int64_t> indices = names_.lower;
  for (std::size_t level = 0; level < indices.size(); ++level) {
    const std::size_t axis = names_.is_first_index_fastest ? level : indices.size() - 1 - level;
    const std::int64_t extent = std::max<std::int64_t>(names_.extents[axis], 1);
    indices[axis] += unit % extent;
    unit /= extent;
  }
  return "iteration " + (indices.size() == 1 ? std::to_string(indices[0]) : describe_indices(indices));
}

bool KernelHazards::has_race() const {
  return std::any_of(found_.begin(), found_.end(),
                     [](const auto& it) { return std::get<HazardKind>(it.first) == HazardKind::race; });
}

std::vector<Hazard> KernelHazards::take(Places& places, PlaceId launch) {
  const auto placed = [&](const Use& use) {
    return use.stack ? PlacedAccess{places.in_kernel(launch, use.stack, no_guard), use.access} : PlacedAccess();
  };
  std::map<std::size_t, Hazard> in_order;
  for (const auto& [key, found] : found_) {
    const HazardKind kind = std::get<HazardKind>(key);
    // A read that comes too early or goes astray finds nothing written, which is no further fault.
    if (kind == HazardKind::uninitialized &&
        (has(HazardKind::race, found.memory) || has(HazardKind::out_of_bounds, found.memory))) {
      continue;
    }
    const PlacedAccess earlier =
        kind == HazardKind::after_free ? PlacedAccess{found.memory.freed_at, Access::write} : placed(found.entry.other);
    in_order[found.number] = {kind,    found.memory.label, found.memory.space, placed(found.entry.own),
                              earlier, found.entry.form,   found.entry.example};
  }
  found_.clear();
  std::vector<Hazard> hazards;
  hazards.reserve(in_order.size());
  for (auto& entry : in_order) hazards.push_back(std::move(entry.second));
  return hazards;
}

}  // namespace kbudget::detail
