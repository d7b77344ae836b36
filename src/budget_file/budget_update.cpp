#include "budget_file/budget_update.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "budget_file/record_writer.hpp"
#include "budget_file/rules_text.hpp"
#include "check/judge.hpp"
#include "check/untrustworthy.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Outcome = RecordUpdate::Outcome;

void require_recordable(const Table& table) {
  constexpr std::ptrdiff_t most_open_of_a_name = 8;
  table.run.require_trust();
  if (table.run.idle_since_reset) throw Error("nothing was measured since the reset");
  table.require_listable_depth();
  const std::multiset<std::string> open(table.run.open_regions.begin(), table.run.open_regions.end());
  for (const std::string& label : open) {
    const auto times = static_cast<std::ptrdiff_t>(open.count(label));
    if (times <= most_open_of_a_name) continue;
    throw Error("region " + shorten(quote(label), 60) + " was left open " + std::to_string(times) +
                " times; a popRegion is missing");
  }
}

// Rounded up to three digits or so of a unit, so that it reads well.
std::int64_t round_size(std::int64_t bytes) {
  std::int64_t unit = 1;
  while (bytes / unit >= std::int64_t{100} * 1024) unit *= 1024;
  return (bytes + unit - 1) / unit * unit;
}

std::int64_t size_in(const ConfigurationRows& rows, const RowKey& key) {
  const auto found = rows.rows.find(key);
  return found == rows.rows.end() ? -1 : found->second.rbegin()->first.total;
}

// Gives each size one ceiling for all ranks. It keeps a recorded one that is within the slack, so that a record neither
// creeps upwards nor changes for nothing. Returns those that fell.
std::vector<ChangedRow> settle_sizes(ConfigurationRows& fresh, const std::vector<ConfigurationRows>& recorded,
                                     std::int64_t slack_percent) {
  const double slack = 1 + (static_cast<double>(slack_percent) / 100);
  std::vector<ChangedRow> fallen;
  for (auto& [key, amounts] : fresh.rows) {
    if (!key.is_size) continue;
    const std::int64_t largest = amounts.rbegin()->first.total;
    std::int64_t ceiling = round_size(largest);
    for (const ConfigurationRows& other : recorded) {
      const std::int64_t size = size_in(other, key);
      const bool is_own = other.recorded.configuration.is_same_as(fresh.recorded.configuration);
      const bool fits = static_cast<double>(largest) <= static_cast<double>(size) * (is_own ? slack : 1);
      const bool is_near =
          size == round_size(largest) || static_cast<double>(size) <= static_cast<double>(largest) * slack;
      if (fits && is_near) ceiling = size;
      if (is_own && fits && !is_near) fallen.push_back({key, largest - size, size, largest});
      if (is_own && fits && is_near) break;
    }
    ConfigurationRows::Holders all{{}, {{0, {}}}};
    for (const auto& [amount, holders] : amounts) all.ranks.add(holders.ranks);
    amounts = {{{ceiling}, all}};
  }
  return fallen;
}

// What sets a configuration's rows apart besides their counts: its steps, runs and hazards, and whether their lines are
// known.
std::set<std::string> form_of(const ConfigurationRows& rows) {
  std::set<std::string> form = {std::to_string(rows.recorded.observed)};
  for (const auto& [key, amounts] : rows.rows) {
    if (key.is_step_count() || key.is_size || key.is_hazard()) form.insert(Packer()(key).bytes);
    if (key.item == Item::runs) form.insert("runs " + std::to_string(amounts.begin()->first.total));
    for (const CallCount& call : amounts.begin()->second.calls_by_rank.begin()->second) {
      if (!call.function.empty()) form.insert("lines");
    }
  }
  return form;
}

bool has_ignored_rows(const ConfigurationRows& recorded, const ConfigurationRows& fresh,
                      const SummaryOptions& options) {
  return std::any_of(recorded.rows.begin(), recorded.rows.end(), [&](const auto& row) {
    return fresh.rows.count(row.first) == 0 && is_left_out(row.first, options);
  });
}

// New hazards are listed as accepted, or else by the check that follows. So are those that an older record had by View.
void remove_hazards(std::vector<Change>& changes, const std::set<RowKey>& unlike_record) {
  for (Change& change : changes) {
    const auto is_listed_elsewhere = [&](const ChangedRow& it) {
      return unlike_record.count(it.row) != 0 || (it.row.item == Item::any_hazard && it.after > 0);
    };
    const auto rest = std::remove_if(change.rows.begin(), change.rows.end(), is_listed_elsewhere);
    if (rest != change.rows.end()) change.details.clear();
    change.rows.erase(rest, change.rows.end());
  }
  changes.erase(std::remove_if(changes.begin(), changes.end(), [](const Change& it) { return it.rows.empty(); }),
                changes.end());
}

std::vector<RuleResult> find_missed_inherited_rules(const BudgetDocument& document, const Configuration& run,
                                                    const CountsSource& ranks) {
  std::vector<Rule> rules;
  for (const Section& section : document.sections) {
    const NumberSet covered = section.is_inherited ? section.ranks_in(run) : NumberSet();
    for (auto it = section.rules.begin(); !covered.empty() && it != section.rules.end(); ++it)
      rules.emplace_back(it->rule).ranks = covered;
  }
  std::vector<RuleResult> missed = rules.empty() ? std::vector<RuleResult>() : judge(ranks, rules).rules;
  missed.erase(std::remove_if(missed.begin(), missed.end(),
                              [](const RuleResult& it) { return it.status == RuleResult::Status::holds; }),
               missed.end());
  return missed;
}

}  // namespace

BudgetUpdate::BudgetUpdate(const BudgetDocument& document, RecordOptions options, NewHazards new_hazards)
    : document_(document), record_{std::move(options), document.record.tests}, new_hazards_(new_hazards) {}

std::string BudgetUpdate::refusal() const { return printable(document_.name) + " was not updated: "; }

ConfigurationRows BudgetUpdate::rows_of(const TestRun& run, const Configuration& configuration,
                                        HazardsToRecord& hazards) {
  ConfigurationRows fresh{{configuration}};
  const TestRecord* const old = document_.record.find(run.test);
  std::optional<RecordExpectations> accepted;
  if (old != nullptr) accepted.emplace(*old, nearest_configurations(*old, configuration), configuration).check_all();
  RanksByReason problems;
  std::set<unsigned> observed;
  run.ranks.for_each_alike([&](const NumberSet& alike, const Table& table) {
    try {
      require_recordable(table);
      observed.insert(observed_in(table.run));
      RunSummary summary = summarize(table, record_.options.per, {document_.ignored});
      if (run.times > 1) summary[{{}, Item::runs}].amount.total = run.times;
      const auto add = [&](const RowKey& key, const Amount& amount, const auto& calls) {
        ConfigurationRows::Holders& holders = fresh.rows.try_emplace(fresh.rows.end(), key)->second[amount];
        if (holders.ranks.empty()) holders.calls_by_rank[alike.front()] = calls();
        holders.ranks.add(alike);
      };
      for (const auto& it : summary) {
        if (!it.first.hazard)
          add(it.first, it.second.amount, [&] { return finder_.recorded(table, it.first, it.second).calls; });
      }
      if (std::none_of(summary.begin(), summary.end(), [](const auto& it) { return it.first.is_hazard(); })) return;
      const Expectation none;
      HazardsToRecord own =
          hazards_to_record(table, accepted ? (*accepted)(alike.front()) : none, {document_.ignored}, new_hazards_);
      for (const auto& it : own.rows) add(it.first, it.second.amount, [&] { return it.second.calls; });
      hazards.unlike_record.merge(own.unlike_record);
      hazards.added.merge(own.added);
    } catch (const Error& error) {
      problems[error.what()].add(alike);
    }
  });
  run.ranks.merge(problems, observed, fresh.rows, hazards.unlike_record, hazards.added);
  if (!problems.empty()) {
    const auto& [reason, where] = *problems.begin();
    throw Error(refusal() + (run.test.empty() ? "" : "test " + quote(run.test) + ": ") +
                (run.ranks.size() > 1 ? where.describe("rank") + ": " : "") + reason);
  }
  if (observed.size() > 1) throw Error(refusal() + "kbudget did not observe the same on all ranks");
  fresh.recorded.observed = *observed.begin();
  const RecordedConfiguration* const before = old == nullptr ? nullptr : old->find(configuration);
  if (before != nullptr && (before->observed & ~fresh.recorded.observed & on_tracked_memory) != 0) {
    throw Untrustworthy(refusal() +
                        "the record has hazards and waste, but this run's memory was not tracked in full; "
                        "if that is meant, delete \"with hazards\" from it");
  }
  saw_steps_ |=
      std::any_of(fresh.rows.begin(), fresh.rows.end(), [](const auto& row) { return row.first.is_step_count(); });
  return fresh;
}

RecordUpdate BudgetUpdate::record(const TestRun& run) {
  const Configuration configuration = Configuration::of(run.ranks, run.tags);
  HazardsToRecord hazards;
  ConfigurationRows fresh = rows_of(run, configuration, hazards);
  updated_.push_back(configuration);
  TestRecord& record = record_.tests[run.test];
  std::vector<ConfigurationRows> all = rows_by_configuration(record);
  const std::vector<ChangedRow> fallen = settle_sizes(fresh, all, record_.options.slack_percent);
  const auto own = std::find_if(all.begin(), all.end(), [&](const ConfigurationRows& it) {
    return it.recorded.configuration.is_same_as(configuration);
  });

  RecordUpdate update{run.test, Outcome::first_record, configuration.conditions(), "", run.ranks.size()};
  if (!all.empty()) {
    const RecordedConfiguration* nearest = nearest_configurations(record, configuration).front();
    RecordExpectations expectations(record, {nearest}, configuration);
    expectations.check_all();
    CheckResult result;
    const CompareOptions options{
        {document_.ignored}, CompareOptions::Fails::if_anything_differs, record_.options.slack_percent};
    RecordResult& compared = RecordComparison(std::ref(expectations), options).compare(run.ranks, result);
    update.changes = std::move(compared.changes);
    remove_hazards(update.changes, hazards.unlike_record);
    if (!fallen.empty())
      update.changes.push_back({Change::Trend::better, {}, false, fallen, {}, {0, run.ranks.size() - 1}});
    if (own == all.end()) {
      update.outcome = Outcome::new_configuration;
      update.compared_with = nearest->configuration.conditions();
    } else {
      const bool is_same = compared.problems.empty() && update.changes.empty() && hazards.added.empty() &&
                           form_of(*own) == form_of(fresh) && !has_ignored_rows(*own, fresh, options.summary);
      update.outcome = is_same ? Outcome::unchanged : Outcome::changed;
    }
  }
  update.missed_inherited_rules = find_missed_inherited_rules(document_, configuration, run.ranks);
  update.accepted_hazards = std::move(hazards.added);
  if (update.outcome == Outcome::unchanged) return update;
  for (const std::string& hint : finder_.hints()) update.notes.push_back({Note::Topic::missing_lines, {hint}});
  if (run.ranks.size() > 1 && (fresh.recorded.observed & on_observed_mpi) == 0)
    update.notes.push_back({Note::Topic::unobserved_mpi});
  if (own != all.end()) all.erase(own);
  all.insert(all.begin(), std::move(fresh));
  record = shared_record(all);
  return update;
}

std::optional<RecordUpdate> BudgetUpdate::forget(const std::string& test,
                                                 const std::function<bool(const Configuration&)>& is_gone) {
  std::vector<ConfigurationRows> all = rows_by_configuration(record_.tests.at(test));
  const auto gone =
      std::remove_if(all.begin(), all.end(), [&](const auto& it) { return is_gone(it.recorded.configuration); });
  if (gone == all.end()) return std::nullopt;
  all.erase(gone, all.end());
  record_.tests[test] = shared_record(all);
  if (all.empty()) record_.tests.erase(test);
  return RecordUpdate{test, Outcome::removed};
}

std::string BudgetUpdate::text() const {
  if (record_.tests.empty()) throw Untrustworthy(refusal() + "every test was skipped or is ignored");
  const std::string& per = record_.options.per;
  if (!per.empty() && !saw_steps_ && (per != document_.record.options.per || !record_.has_named_tests())) {
    throw Error(refusal() + "no region, mark or kernel is named " + quote(per));
  }
  const std::string line_end = contains(document_.text, "\r\n") ? "\r\n" : "\n";
  std::string out = rules_text(document_, updated_);
  if (document_.record.tests.empty()) {
    out.erase(out.find_last_not_of(" \t\r\n") + 1);
    out += line_end + line_end + "# kbudget check --update writes the record below. Your own rules go above it." +
           line_end;
  }
  for (const std::string& comment : document_.comments_in_record) out += comment + line_end;
  for (const char character : write_record(record_)) {
    if (character == '\n') {
      out += line_end;
    } else {
      out += character;
    }
  }
  if (out.size() > BudgetDocument::max_bytes) {
    throw Error(refusal() + "it would pass the limit of " + format_bytes(BudgetDocument::max_bytes) +
                "; keep step numbers out of labels");
  }
  return out;
}

bool edit_budget_file(const std::string& path, const CountsSource& ranks,
                      const std::function<std::string(const BudgetDocument&)>& edit, const BudgetDocument* known) {
  std::optional<FolderLock> lock;
  const std::string old = ranks.from_root([&] {
    lock.emplace(path);
    return file_exists(path) ? read_budget_text(path) : "";
  });
  const std::string text =
      known != nullptr && known->text == old ? edit(*known) : edit(BudgetDocument::parse_or_start(old, path));
  if (text == old) return false;
  ranks.from_root([&] {
    write_file(path, text);
    return "";
  });
  return true;
}

}  // namespace kbudget::detail
