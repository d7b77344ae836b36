// How the values of a team's threads become one.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

namespace kbudget::detail::gpu {

/// Joins up to 1,024 values in pairs, as a GPU does; one after the other, a sum would round far worse.
/// `for_each(visit)` calls `visit(rank, value)` in order, and `join(a, b)` adds `b` to `a`. Returns the value that then
/// holds the total, or null if there is none.
template <class Value, class ForEach, class Join>
Value* join_in_pairs(const ForEach& for_each, const Join& join) {
  std::array<Value*, 11> parts{};  // `parts[k]` has 2^k values, or none
  for_each([&](int /*rank*/, Value& value) {
    Value* carried = std::addressof(value);
    std::size_t k = 0;
    for (; parts[k] != nullptr; ++k) {
      join(*parts[k], *carried);
      carried = std::exchange(parts[k], nullptr);
    }
    parts[k] = carried;
  });
  Value* total = nullptr;
  for (Value* const part : parts) {
    if (part == nullptr) continue;
    if (total != nullptr) join(*part, *total);
    total = part;
  }
  return total;
}

}  // namespace kbudget::detail::gpu
