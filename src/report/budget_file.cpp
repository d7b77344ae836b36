#include "kbudget/budget_file.hpp"

#include <iostream>
#include <utility>

#include "core/environment.hpp"
#include "core/text.hpp"
#include "report/budget_document.hpp"
#include "report/budget_update.hpp"

namespace kbudget {
namespace detail {
namespace {

class FileRules final : public RuleSource {
 public:
  FileRules(std::string path, Tags tags) : path_(std::move(path)), tags_(std::move(tags)) {}

  [[nodiscard]] std::string text() const override {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : tags_) pairs.push_back("{" + quote(key) + ", " + quote(value) + "}");
    return "budget_file(" + quote(path_) + (pairs.empty() ? "" : ", {" + join(pairs, ", ") + "}") + ")";
  }

  [[nodiscard]] std::vector<Rule> rules(const Ranks& ranks) const override {
    // A launcher need not pass the environment on to every rank.
    if (!ranks.from_root([] { return is_switched_on("KBUDGET_UPDATE") ? "yes" : ""; }).empty()) {
      const bool changed = update_budget_file(path_, ranks, tags_);
      // A variable that leaked into CI must not turn checks off without a word.
      if (ranks.local().contains(0)) {
        std::cerr << "kbudget: KBUDGET_UPDATE: " + printable(path_) + (changed ? " was updated\n" : " is up to date\n");
      }
    }
    const std::string written = ranks.from_root([&] { return read_budget_text(path_); });
    return BudgetDocument::parse(written, path_).rules(Configuration::of(ranks, tags_));
  }

 private:
  std::string path_;
  Tags tags_;
};

}  // namespace
}  // namespace detail

Budget budget_file(const std::string& path, const std::map<std::string, std::string>& tags) {
  return Budget(std::make_shared<const detail::FileRules>(path, detail::checked_tags(tags)));
}

}  // namespace kbudget
