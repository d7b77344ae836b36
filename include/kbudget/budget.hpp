#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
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

std::ostream& operator<<(std::ostream& out, const Budget& budget);

}  // namespace kbudget
