#include "kbudget/check.hpp"

#include <ostream>

#include "core/judge.hpp"

namespace kbudget {

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  return out << (verdict ? "all budgets hold" : verdict.message());
}

Verdict check(const Counts& counts, const std::vector<Budget>& budgets) {
  return detail::check_ranks(detail::OneRank(counts, false), budgets);
}

}  // namespace kbudget
