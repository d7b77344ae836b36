#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace kbudget::detail {

template <class Vector, class Facts>
struct InternedEntry {
  Vector elements;
  Facts facts{};
};

/// Keeps one of each distinct vector, with some facts about it.
template <class Vector, class Facts>
class Interned {
 public:
  using Entry = InternedEntry<Vector, Facts>;

  /// It lasts until `clear`.
  Entry& like(const typename Vector::value_type* first, std::size_t count) {
    // Hashing takes far longer than comparing, and a kernel goes through a few arrays in the same way page after page.
    const auto is_same = [&](const Entry* it) {
      return it != nullptr &&
             std::equal(first, first + count, it->elements.data(), it->elements.data() + it->elements.size());
    };
    auto* recent = std::find_if(recent_.begin(), recent_.end(), is_same);
    if (recent == recent_.end()) {
      const std::string_view bytes(reinterpret_cast<const char*>(first), count * sizeof(*first));
      const std::uint64_t hash = std::hash<std::string_view>()(bytes);
      const auto [begin, end] = by_hash_.equal_range(hash);
      auto same = std::find_if(begin, end, [&](const auto& entry) { return is_same(&entry.second); });
      if (same == end) {
        bytes_ += bytes.size();
        same = by_hash_.emplace(hash, Entry{Vector(first, first + count)});
      }
      *--recent = &same->second;
    }
    std::rotate(recent_.begin(), recent, recent + 1);
    return *recent_.front();
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void clear() {
    if (bytes_ != 0) *this = {};
  }

 private:
  std::unordered_multimap<std::uint64_t, Entry> by_hash_;
  std::array<Entry*, 32> recent_{};  ///< The latest first.
  std::size_t bytes_ = 0;
};

}  // namespace kbudget::detail
