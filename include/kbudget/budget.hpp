#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "kbudget/selector.hpp"

namespace kbudget {

namespace detail {
class RuleSource;
}

/// What is allowed: a selector compared with a number, or a whole budget file. A plain value.
class Budget {
 public:
  explicit Budget(std::shared_ptr<const detail::RuleSource> source) : source_(std::move(source)) {}

  /// The budget as it is written in C++.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] const detail::RuleSource& source() const { return *source_; }

 private:
  std::shared_ptr<const detail::RuleSource> source_;
};

[[nodiscard]] Budget operator==(const Selector& selector, std::int64_t exactly);
[[nodiscard]] Budget operator<=(const Selector& selector, std::int64_t at_most);
[[nodiscard]] Budget operator>=(const Selector& selector, std::int64_t at_least);

namespace detail {
Budget compare_exactly(const Selector& selector, const char* sign, long double limit);
template <class Number>
using BudgetFor = std::enable_if_t<std::is_arithmetic_v<Number>, Budget>;
}  // namespace detail

/// Any other number keeps its meaning: `>= 1.9` needs 2, and `<= SIZE_MAX` allows anything. These throw `Error` for a
/// limit that no count can meet, such as `== 1.9` or `>= 1e19`.
template <class Number>
[[nodiscard]] detail::BudgetFor<Number> operator==(const Selector& selector, Number exactly) {
  return detail::compare_exactly(selector, "==", static_cast<long double>(exactly));
}
template <class Number>
[[nodiscard]] detail::BudgetFor<Number> operator<=(const Selector& selector, Number at_most) {
  return detail::compare_exactly(selector, "<=", static_cast<long double>(at_most));
}
template <class Number>
[[nodiscard]] detail::BudgetFor<Number> operator>=(const Selector& selector, Number at_least) {
  return detail::compare_exactly(selector, ">=", static_cast<long double>(at_least));
}

std::ostream& operator<<(std::ostream& out, const Budget& budget);

}  // namespace kbudget
