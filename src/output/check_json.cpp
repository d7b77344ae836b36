#include "output/check_json.hpp"

#include <algorithm>

#include "output/check_text.hpp"
#include "output/diff_text.hpp"
#include "reports/json_values.hpp"

namespace kbudget::detail {
namespace {

constexpr auto rule_statuses =
    traits_table<Named<RuleResult::Status>>({{RuleResult::Status::holds, "holds"},
                                             {RuleResult::Status::missed, "missed"},
                                             {RuleResult::Status::unanswerable, "unanswerable"}});
constexpr auto record_statuses =
    traits_table<Named<RecordResult::Status>>({{RecordResult::Status::holds, "holds"},
                                               {RecordResult::Status::changed, "changed"},
                                               {RecordResult::Status::unanswerable, "unanswerable"},
                                               {RecordResult::Status::not_recorded, "not_recorded"},
                                               {RecordResult::Status::not_reported, "not_reported"}});

Json changes_to_json(const std::vector<Change>& changes) {
  Json list = Json::array();
  for (const Change& change : changes) {
    Json rows = Json::array();
    for (const auto& [row, by, before, after] : change.rows) {
      rows.push_back({{"region", json_of(row.path)},
                      {"item", row.traits().name},
                      {"label", json_of(row.label)},
                      {"source_label", json_of(row.source_label)},
                      {"is_size", row.is_size},
                      {"by", by},
                      {"before", before},
                      {"after", after}});
    }
    list.push_back({{"trend", trend_names[change.trend].name},
                    {"line", json_of(change.line)},
                    {"callers", json_of(change.callers)},
                    {"other_lines", json_of(change.other_lines)},
                    {"ranks", json_of(change.ranks)},
                    {"rows", rows}});
  }
  return list;
}

Json rule_to_json(const RuleResult& result, std::int64_t ranks) {
  Json out = {{"origin", json_of(result.rule.origin)},
              {"rule", json_of(result.rule.text())},
              {"status", rule_statuses[result.status].name},
              {"finding", json_of(describe_finding(result, ranks))}};
  if (result.counted) out["counted"] = {result.counted->low, result.counted->high};
  for (const auto& [rank, explanation] : result.explanations) {
    for (const RowList& list : explanation.lists) {
      for (const ExplainedRow& row : list.rows) {
        out["rows"].push_back({{"rank", rank},
                               {"region", json_of(row.path)},
                               {"event", json_of(describe(row.action))},
                               {"value", row.value},
                               {"lines", json_of(row.lines)}});
      }
    }
  }
  return out;
}

Json result_to_json(const CheckResult& result) {
  Json out = {{"test", json_of(result.test)},
              {"holds", result.holds()},
              {"checked", !result.is_unchecked()},
              {"ranks", result.ranks}};
  for (const char* key : {"faults", "records", "rules"}) out[key] = Json::array();
  for (const auto& [fault, ranks] : result.faults)
    out["faults"].push_back({{"reason", json_of(fault)}, {"ranks", json_of(ranks)}});
  for (const RecordResult& record : result.records) {
    out["records"].push_back({{"origin", json_of(record.origin)},
                              {"status", record_statuses[record.status].name},
                              {"finding", json_of(describe_finding(record, result.ranks))},
                              {"accepted_hazards", record.accepted_hazards},
                              {"changes", changes_to_json(record.changes)}});
  }
  for (const RuleResult& rule : result.rules) out["rules"].push_back(rule_to_json(rule, result.ranks));
  out["notes"] = json_of(describe_notes(result));
  return out;
}

Json diff_to_json(const CountsDiff& diff) {
  return {{"same", diff.is_empty()},
          {"ranks_before", diff.ranks_before},
          {"ranks_after", diff.ranks_after},
          {"fault", diff.fault.empty() ? Json() : json_of(diff.fault)},
          {"other_differences", json_of(diff.other_differences)},
          {"notes", json_of(describe_notes(diff))}};
}

}  // namespace

std::string to_json(const CheckResults& results, const std::string& budget_name) {
  Json out = {{"format", "kbudget-check"},
              {"version", 1},
              {"budget", json_of(budget_name)},
              {"holds", all_hold(results)},
              {"results", Json::array()}};
  for (const CheckResult& result : results) out["results"].push_back(result_to_json(result));
  return lay_out(out);
}

std::string to_json(const CountsDiffs& diffs) {
  Json out = {{"format", "kbudget-diff"}, {"version", 1}, {"same", are_same(diffs)}};
  if (!is_suite(diffs)) out.update(diff_to_json(diffs[0]));
  out["changes"] = Json::array();
  for (const CountsDiff& diff : diffs) {
    Json of_test = {{"test", json_of(diff.test)}};
    for (Json change : changes_to_json(diff.changes)) {
      if (is_suite(diffs)) change.update(of_test);
      out["changes"].push_back(std::move(change));
    }
    of_test.update(diff_to_json(diff));
    if (is_suite(diffs)) out["tests"].push_back(std::move(of_test));
  }
  return lay_out(out);
}

}  // namespace kbudget::detail
