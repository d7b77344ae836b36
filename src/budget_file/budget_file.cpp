#include "kbudget/budget_file.hpp"

#include <iostream>
#include <mutex>
#include <set>
#include <utility>

#include "budget_file/budget_update.hpp"
#include "kbudget/current_test.hpp"
#include "kbudget/error.hpp"
#include "util/environment.hpp"
#include "util/launcher_variables.hpp"
#include "util/text.hpp"

namespace kbudget {
namespace detail {
namespace {

struct CurrentTest {
  std::mutex mutex;
  std::string name;
  std::set<std::string> recorded;  ///< What this process has updated: a file, a test and a configuration.
};

CurrentTest& current_test() {
  static auto* const instance = new CurrentTest;
  return *instance;
}

// A check that is not collective sees one rank of a job at a time, and the ranks may differ.
Tags with_rank_in_job(Tags tags, const CountsSource& ranks) {
  const std::optional<PlaceInJob> place = ranks.is_whole_job() ? std::nullopt : place_from_launcher();
  if (place && place->ranks != 1) tags.try_emplace("world_rank", std::to_string(place->rank));
  return tags;
}

// The second of two checks that share a record would leave a file that the first one fails.
void require_first_or_same(const std::string& path, const RecordUpdate& update, const CountsSource& ranks) {
  ranks.from_root([&] {
    const std::scoped_lock lock(current_test().mutex);
    const bool is_first =
        current_test().recorded.insert(path + "\n" + update.test + "\n" + update.configuration).second;
    if (is_first || update.outcome != RecordUpdate::Outcome::changed) return "";
    throw Error(printable(path) +
                " was not updated: another check recorded other counts in it a moment ago; give each "
                "check a file or a tag of its own");
  });
}

class FileRules final : public RuleSource {
 public:
  FileRules(std::string path, Tags tags) : path_(std::move(path)), tags_(std::move(tags)) {}

  [[nodiscard]] std::string text() const override {
    std::vector<std::string> pairs;
    for (const auto& [key, value] : tags_) pairs.push_back("{" + quote(key) + ", " + quote(value) + "}");
    return "budget_file(" + quote(path_) + (pairs.empty() ? "" : ", {" + join(pairs, ", ") + "}") + ")";
  }

  [[nodiscard]] std::vector<Rule> rules(const CountsSource& ranks, CheckResult& result) const override {
    const std::string test = ranks.from_root([] {
      const std::scoped_lock lock(current_test().mutex);
      return current_test().name;
    });
    TestRun run{ranks, with_rank_in_job(tags_, ranks), test};
    // A launcher need not pass the environment on to every rank.
    if (!ranks.from_root([] { return is_switched_on("KBUDGET_UPDATE") ? "yes" : ""; }).empty()) update(run);
    const BudgetDocument document =
        BudgetDocument::parse(ranks.from_root([&] { return read_budget_text(path_); }), path_);
    if (document.record.tests.empty()) run.tags = tags_;
    FileCheck file(document, run);
    ranks.for_each_alike([&](const NumberSet& alike, const Table& table) { file.add(alike, table); });
    file.finish(result);
    return file.rules();
  }

 private:
  void update(const TestRun& run) const {
    const bool accepts =
        !run.ranks.from_root([] { return is_switched_on("KBUDGET_ACCEPT_HAZARDS") ? "yes" : ""; }).empty();
    RecordUpdate done;
    const bool changed = edit_budget_file(path_, run.ranks, [&](const BudgetDocument& document) {
      BudgetUpdate update(document, document.record.options, accepts ? NewHazards::accept : NewHazards::leave_out);
      require_first_or_same(path_, done = update.record(run), run.ranks);
      return update.text();
    });
    // A variable that leaked into CI must not turn checks off without a word.
    if (run.ranks.local().contains(0)) {
      std::cerr << "kbudget: KBUDGET_UPDATE: " + printable(path_) + (changed ? " was updated\n" : " is up to date\n");
      for (const RowKey& hazard : done.accepted_hazards) std::cerr << "  accepted " + hazard.hazard_text() + "\n";
    }
  }

  std::string path_;
  Tags tags_;
};

}  // namespace

void set_current_test(const std::string& name) {
  const std::scoped_lock lock(current_test().mutex);
  current_test().name = name;
}

}  // namespace detail

Budget budget_file(const std::string& path, const std::map<std::string, std::string>& tags) {
  return Budget(std::make_shared<const detail::FileRules>(path, detail::checked_tags(tags)));
}

}  // namespace kbudget
