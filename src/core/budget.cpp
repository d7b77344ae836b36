#include "kbudget/budget.hpp"

#include <array>
#include <ostream>

#include "core/rule.hpp"

namespace kbudget {
namespace {

class OneRule final : public detail::RuleSource {
 public:
  explicit OneRule(detail::Rule rule) : rule_(std::move(rule)) {}

  [[nodiscard]] std::string text() const override { return rule_.text(); }
  [[nodiscard]] std::vector<detail::Rule> rules(const detail::Ranks& /*ranks*/) const override { return {rule_}; }

 private:
  detail::Rule rule_;
};

Budget compare(const Selector& selector, detail::Comparison comparison, std::int64_t limit) {
  return Budget(std::make_shared<const OneRule>(detail::Rule{selector.query(), comparison, limit}));
}

}  // namespace

std::string detail::Rule::text() const {
  constexpr std::array signs = {" == ", " <= ", " >= "};
  return query.text() + signs[static_cast<std::size_t>(comparison)] + std::to_string(limit);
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
