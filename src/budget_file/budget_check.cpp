#include "budget_file/budget_check.hpp"

#include <algorithm>
#include <functional>

#include "budget_file/section_notes.hpp"
#include "budget_file/test_sections.hpp"
#include "check/judge.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// Whether a rule that holds for a sum holds for each part of it too.
bool is_upper_limit(const Rule& rule) {
  return rule.query.reduction != Reduction::spread &&
         (rule.comparison == Comparison::at_most || (rule.comparison == Comparison::equal && rule.limit == 0));
}

Note note_on_sharing(const Configuration& run, unsigned unlike_in, bool left_out_differences) {
  Note note{Note::Topic::shared_record, {run.conditions()}};
  if ((unlike_in & on_device) != 0) note.names.emplace_back("copies, allocations and the order of fences");
  if ((unlike_in & on_rank_count) != 0) note.names.emplace_back("sizes and point-to-point MPI calls");
  if ((unlike_in & on_kokkos_build) != 0) note.names.emplace_back("what Kokkos implies");
  if (left_out_differences) note.names.emplace_back("all counts in which they or their ranks differ");
  return note;
}

}  // namespace

CompareOptions compare_options(const BudgetDocument& document) {
  const RecordOptions& options = document.record.options;
  return {{document.ignored},
          options.ceilings ? CompareOptions::Fails::if_worse : CompareOptions::Fails::if_counts_differ,
          options.slack_percent};
}

std::int64_t recorded_times(const TestRecord& record, const Configuration& run) {
  const Configuration& nearest = nearest_configurations(record, run).front()->configuration;
  for (const RecordSection& section : record.sections) {
    const auto runs = section.rows.find({{}, Item::runs});
    if (runs != section.rows.end() && !ranks_meeting(section.conditions, nearest).empty())
      return runs->second.amount.total;
  }
  return 1;
}

FileCheck::FileCheck(const BudgetDocument& document, const TestRun& run)
    : document_(document),
      run_(run),
      configuration_(Configuration::of(run.ranks, run.tags)),
      for_rules_(configuration_),
      record_(document.record.find(run.test)) {
  if (!run.test.empty() && has_section_on_test(document)) for_rules_.tags.try_emplace("test", run.test);
  const bool is_recorded = record_ != nullptr && record_->find(configuration_) != nullptr;
  if (!is_recorded && document.has_inherited_record_of(configuration_)) record_ = nullptr;
  const bool lacks_test = record_ == nullptr && document.record.has_named_tests();
  rules_ =
      record_ != nullptr || lacks_test ? document.rules_in_force(for_rules_, !is_recorded) : document.rules(for_rules_);
  if (run.is_part_of_a_sum)
    rules_.erase(std::remove_if(rules_.begin(), rules_.end(), std::not_fn(is_upper_limit)), rules_.end());
  if (record_ == nullptr) return;
  expectations_.emplace(*record_, nearest_configurations(*record_, configuration_), configuration_);
  CompareOptions options = compare_options(document);
  if (run.is_part_of_a_sum) options.fails = CompareOptions::Fails::if_above_totals;
  comparison_.emplace(std::ref(*expectations_), options);
}

void FileCheck::add(const NumberSet& alike, const Table& table) {
  observed_mpi_ = table.run.mpi_calls_observed;
  if (comparison_) comparison_->add(alike, table);
  const auto has_hazards = [](const RecordedConfiguration& it) { return (it.observed & on_tracked_memory) != 0; };
  const bool were_recorded = record_ != nullptr && record_->find(configuration_) == nullptr &&
                             std::any_of(record_->configurations.begin(), record_->configurations.end(), has_hazards);
  unchecked_hazards_.add(alike, table, rules_, record_ == nullptr ? nullptr : &document_.ignored, were_recorded);
}

void FileCheck::finish(CheckResult& result) {
  for (Note& note : notes_on_sections(document_, for_rules_)) result.notes.push_back(std::move(note));
  unchecked_hazards_.finish(run_.ranks, result.notes);
  if (!comparison_ || !expectations_) {
    if (document_.record.has_named_tests() && !document_.has_inherited_record_of(configuration_)) {
      result.records.push_back({RecordResult::Status::not_recorded, printable(document_.name)});
    }
    return;
  }
  RecordResult& record = comparison_->finish(run_.ranks, result);
  record.origin = record_->origin;
  const std::int64_t times = recorded_times(*record_, configuration_);
  if (run_.is_part_of_a_sum) {
    result.notes.push_back({Note::Topic::part_of_a_sum});
  } else if (times != run_.times && record.status != RecordResult::Status::unanswerable) {
    // The sums of unlike numbers of runs tell nothing more.
    record.status = RecordResult::Status::changed;
    record.changes = {{run_.times > times ? Change::Trend::worse : Change::Trend::better,
                       {},
                       false,
                       {{{{}, Item::runs}, run_.times - times, times, run_.times}},
                       {},
                       {0, run_.ranks.size() - 1}}};
  }
  if (const RecordedConfiguration* recorded = record_->find(configuration_); recorded == nullptr) {
    std::set<bool> left_out = {expectations_->left_out_differences()};
    run_.ranks.merge(left_out);
    result.notes.push_back(note_on_sharing(configuration_, expectations_->unlike_in(), left_out.count(true) != 0));
  } else if (observed_mpi_ && (recorded->observed & on_observed_mpi) == 0) {
    result.notes.push_back({Note::Topic::unrecorded_mpi});
  }
  if (record.has_improved && record.status == RecordResult::Status::holds)
    result.notes.push_back({Note::Topic::improved, {record.origin}});
}

CheckResult check_against(const BudgetDocument& document, const TestRun& run) {
  CheckResult result;
  if (run.ranks.from_root([&] { return run.ranks.counts(0).table().run.faults.empty() ? "" : "faulty"; }).empty()) {
    FileCheck file(document, run);
    result =
        judge(run.ranks, file.rules(), [&](const NumberSet& alike, const Table& table) { file.add(alike, table); });
    if (result.faults.empty()) file.finish(result);
  } else {
    result = judge(run.ranks, {});
  }
  result.test = run.test;
  return result;
}

}  // namespace kbudget::detail
