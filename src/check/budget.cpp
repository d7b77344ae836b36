#include "kbudget/budget.hpp"

#include <cmath>
#include <limits>
#include <ostream>
#include <sstream>

#include "check/rule.hpp"
#include "kbudget/error.hpp"

namespace kbudget {
namespace {

class OneRule final : public detail::RuleSource {
 public:
  explicit OneRule(detail::Rule rule) : rule_(std::move(rule)) {}

  [[nodiscard]] std::string text() const override { return rule_.text(); }
  [[nodiscard]] std::vector<detail::Rule> rules(const detail::CountsSource& /*ranks*/,
                                                detail::CheckResult& /*result*/) const override {
    return {rule_};
  }

 private:
  detail::Rule rule_;
};

Budget compare(const Selector& selector, detail::Comparison comparison, std::int64_t limit) {
  return Budget(std::make_shared<const OneRule>(detail::Rule{selector.query(), comparison, limit}));
}

}  // namespace

std::string detail::Rule::text() const {
  return query.text() + " " + std::string(comparisons[comparison].name) + " " + std::to_string(limit);
}

Budget detail::compare_exactly(const Selector& selector, const char* sign, long double limit) {
  using Limits = std::numeric_limits<std::int64_t>;
  const Comparison comparison = comparisons.find(sign)->key;
  long double whole = comparison == Comparison::at_least ? std::ceil(limit) : std::floor(limit);
  if (comparison == Comparison::at_most && whole > Limits::max()) whole = Limits::max();
  if (comparison == Comparison::at_least && whole < Limits::min()) whole = Limits::min();
  if (whole >= Limits::min() && whole <= Limits::max() && (comparison != Comparison::equal || whole == limit)) {
    return compare(selector, comparison, static_cast<std::int64_t>(whole));
  }
  std::ostringstream text;
  text << selector << ' ' << sign << ' ' << limit << " can never hold: a count is a whole number of at most 63 bits";
  throw Error(text.str());
}

std::string Budget::text() const { return source_->text(); }

Budget operator==(const Selector& selector, std::int64_t exactly) {
  return compare(selector, detail::Comparison::equal, exactly);
}

Budget operator<=(const Selector& selector, std::int64_t at_most) {
  return compare(selector, detail::Comparison::at_most, at_most);
}

Budget operator>=(const Selector& selector, std::int64_t at_least) {
  return compare(selector, detail::Comparison::at_least, at_least);
}

std::ostream& operator<<(std::ostream& out, const Budget& budget) { return out << budget.text(); }

}  // namespace kbudget
