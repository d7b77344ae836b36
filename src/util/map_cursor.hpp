#pragma once

#include <iterator>

namespace kbudget::detail {

/// Looks keys up in a `std::map`, beginning where it found the last. For keys that come roughly in order, that takes a
/// few comparisons however large the map is. Nothing may be erased from the map meanwhile.
template <class Map>
class MapCursor {
 public:
  using Key = typename Map::key_type;
  using Iterator = typename Map::const_iterator;

  explicit MapCursor(const Map& map) : map_(map), place_(map.end()) {}

  Iterator lower_bound(const Key& key) {
    constexpr int most_steps = 8;
    const auto is_after = [&] { return place_ != map_.end() && place_->first < key; };
    const auto is_before = [&] { return place_ != map_.begin() && !(std::prev(place_)->first < key); };
    int steps = 0;
    while (steps < most_steps && is_after()) ++place_, ++steps;
    if (steps == 0) {
      while (steps < most_steps && is_before()) --place_, ++steps;
    }
    if (steps == most_steps) place_ = map_.lower_bound(key);
    return place_;
  }

  /// Null if the map lacks the key.
  const typename Map::mapped_type* find(const Key& key) {
    const auto found = lower_bound(key);
    return found == map_.end() || key < found->first ? nullptr : &found->second;
  }

  [[nodiscard]] Iterator end() const { return map_.end(); }

 private:
  const Map& map_;
  Iterator place_;
};

}  // namespace kbudget::detail
