#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "sanitizer/shadow/cell.hpp"
#include "sanitizer/shadow/places.hpp"

namespace kbudget::detail {

/// Numbers the sites of accesses. A site is an instruction in a calling context, and is known by a key.
class Sites {
 public:
  /// For an unguarded site that was asked for lately; otherwise it returns false.
  [[gnu::always_inline]] bool find_recent(std::uint64_t key, std::uint64_t& site) const {
    site = recent_[key % recent_count] ^ (key / recent_count * recent_count);
    return site < recent_count;
  }

  /// Accesses with one `key` have one `guard`. It calls `capture()` for the stack of a key that is new.
  template <class Capture>
  SiteNumber number_of(std::uint64_t key, Guard guard, const Capture& capture) {
    const std::uint64_t stored = guard == no_guard ? key : ~key;
    std::uint64_t site = 0;
    if (find_recent(stored, site)) return static_cast<SiteNumber>(site);
    site = find(key, guard, capture);
    recent_[stored % recent_count] = (stored / recent_count * recent_count) | site;
    return static_cast<SiteNumber>(site);
  }

  [[nodiscard]] const SharedStack& stack_of(SiteNumber number) const { return sites_[number % unguarded].stack; }
  /// `site`, for a cell that had `old`: unguarded, unless both have one guard.
  [[nodiscard]] SiteNumber as_strict_as(SiteNumber site, SiteNumber old) const {
    const bool is_guarded = ((site | old) & unguarded) == 0 && sites_[site].guard == sites_[old].guard;
    return is_guarded ? site : static_cast<SiteNumber>(site | unguarded);
  }

  /// `launch` is 0 for host code.
  PlaceId place_of(SiteNumber number, Places& places, PlaceId launch);
  /// Once no cell has a number. It may give them anew.
  void make_room();

 private:
  struct Site {
    SharedStack stack;
    Guard guard = no_guard;
    PlaceId launch = 0;  ///< The last that it ran in.
    PlaceId place = 0;   ///< In that launch.
  };

  static constexpr std::uint64_t recent_count = std::uint64_t{1} << 16U;

  SiteNumber find(std::uint64_t key, Guard guard, const std::function<SharedStack()>& capture);

  /// A key, with its site in place of the bits that are its index. That of a guarded site is inverted.
  std::array<std::uint64_t, recent_count> recent_{};
  std::unordered_map<std::uint64_t, SiteNumber> numbers_;
  std::vector<Site> sites_{1};
  std::unordered_map<std::uint64_t, SharedStack> stacks_;  ///< By key. They outlast the numbers, which are few.
};

}  // namespace kbudget::detail
