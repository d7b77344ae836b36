#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sanitizer/shadow/access_cells.hpp"
#include "sanitizer/shadow/places.hpp"

namespace kbudget::detail::sanitizer {

/// Collects the accesses of one launch or one host thread, each with its site: an instruction in a calling context.
class AccessRecorder {
 public:
  AccessRecorder();

  [[gnu::always_inline]] static std::uint64_t key_of(const void* caller, std::uint64_t context) {
    return reinterpret_cast<Address>(caller) + context;
  }

  /// The usual case of `add`, which calls nothing. It returns false in any other. `key()` gives the site's key.
  template <std::size_t CellBytes, std::size_t Bytes, class Key>
  [[gnu::always_inline]] bool try_add(Address address, Access access, const Key& key) {
    AccessCells::Cell* const cells = cells_.find<CellBytes, Bytes>(address);
    if (__builtin_expect(cells == nullptr, 0)) return false;
    for (std::size_t i = 0; i < Bytes / CellBytes; ++i) {
      if (AccessCells::knows(cells[i], access)) continue;
      const std::uint64_t own_key = key();
      if (__builtin_expect(recent_keys_[slot_of(own_key)] != own_key, 0)) return false;
      AccessCells::set(cells[i], access, recent_sites_[slot_of(own_key)]);
    }
    return true;
  }

  /// `caller` is the return address of a hook that is still running. Accesses with one `key` have one `guard`.
  void add(ByteRange range, Access access, const void* caller, std::uint64_t key, Guard guard);

  [[nodiscard]] const AccessCells& cells() const { return cells_; }
  /// Gives the accesses, and starts anew. `launch` is 0 for those of host code.
  Footprint take(Places& places, PlaceId launch);

 private:
  struct Site {
    SharedStack stack;
    Guard guard = no_guard;
    PlaceId launch = 0;  ///< The last that it ran in.
    PlaceId place = 0;   ///< In that launch.
  };

  static constexpr std::size_t recent_count = std::size_t{1} << 16U;

  [[gnu::always_inline]] static std::size_t slot_of(std::uint64_t key) { return key % recent_count; }
  SiteNumber find_site(const void* caller, std::uint64_t key, Guard guard);
  Site& site(SiteNumber number) { return sites_[number % unguarded]; }

  AccessCells cells_;
  std::array<std::uint64_t, recent_count>
      recent_keys_{};  ///< Inverted for a guarded site, which `try_add` then misses.
  std::array<SiteNumber, recent_count> recent_sites_{};
  std::unordered_map<std::uint64_t, SiteNumber> numbers_;
  std::vector<Site> sites_{1};
  std::unordered_map<std::uint64_t, SharedStack> stacks_;  ///< By key. They outlast the numbers, which are few.
};

}  // namespace kbudget::detail::sanitizer
