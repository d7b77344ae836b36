#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kbudget::detail {

/// What is known of each value of an enumeration. An `Entry` has that value as its `key`, and a `name`. Neither the
/// order of the entries nor that of the enumerators means anything.
template <class Entry, std::size_t Size>
class TraitsTable {
 public:
  using Key = decltype(Entry::key);

  template <class... Lists>
  constexpr explicit TraitsTable(const Lists&... lists) {
    (add(lists), ...);
  }

  [[nodiscard]] constexpr std::size_t size() const { return Size; }
  constexpr const Entry& operator[](Key key) const { return entries_[static_cast<std::size_t>(key)]; }
  [[nodiscard]] constexpr auto begin() const { return entries_.begin(); }
  [[nodiscard]] constexpr auto end() const { return entries_.end(); }

  /// Null if no entry has this name.
  [[nodiscard]] constexpr const Entry* find(std::string_view name) const {
    for (const Entry& entry : entries_) {
      if (!name.empty() && entry.name == name) return &entry;
    }
    return nullptr;
  }

  /// Without the empty ones.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const Entry& entry : entries_) {
      if (!entry.name.empty()) all.emplace_back(entry.name);
    }
    return all;
  }

 private:
  template <class List>
  constexpr void add(const List& entries) {
    for (const Entry& entry : entries) entries_.at(static_cast<std::size_t>(entry.key)) = entry;
  }

  std::array<Entry, Size> entries_{};
};

// NOLINTBEGIN(*-avoid-c-arrays): they let the compiler count the entries.
template <class Entry, std::size_t Size>
constexpr auto traits_table(const Entry (&entries)[Size]) {
  return TraitsTable<Entry, Size>(entries);
}

/// With some entries that follow from another table.
template <class Entry, std::size_t Derived, std::size_t Size>
constexpr auto traits_table(const std::array<Entry, Derived>& derived, const Entry (&entries)[Size]) {
  return TraitsTable<Entry, Derived + Size>(derived, entries);
}
// NOLINTEND(*-avoid-c-arrays)

/// An entry that is nothing but a name.
template <class Key>
struct Named {
  Key key{};
  std::string_view name{};
};

}  // namespace kbudget::detail
