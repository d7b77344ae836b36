#include "compare/line_finder.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>

#include "util/text.hpp"

namespace kbudget::detail {

const CallPlace& LineFinder::line_of(const CallStack& stack) {
  const auto [known, is_new] = by_stack_.try_emplace(stack.key);
  if (is_new) {
    const BlamedLine blamed = blamed_line_of(stack, hints_);
    const std::string file_name = std::filesystem::path(blamed.file).filename();
    known->second = {blamed.place, blamed.via, blamed.file, blamed.line,
                     blamed.file.empty() ? "" : file_name + ": " + blamed.function};
  }
  return known->second;
}

std::vector<CallPlace> LineFinder::lines_of(const Table& table, const SummedRow& row) {
  std::map<std::tuple<std::string, int, std::string>, CallPlace> by_place;
  for (const RowIndex member : row.members) {
    const Totals& totals = table.rows()[member].totals;
    std::int64_t left = totals.count;
    const auto add = [&](const CallPlace& line, std::int64_t hits) {
      if (hits == 0) return;
      by_place.try_emplace({line.file, line.line, line.place}, line).first->second.hits += hits;
      left -= hits;
    };
    for (const Site& site : totals.sites) add(line_of(*site.stack), std::min(site.hits, left));
    add({}, left);
  }
  std::vector<CallPlace> lines;
  lines.reserve(by_place.size());
  for (auto& [place, line] : by_place) lines.push_back(std::move(line));
  return lines;
}

RecordedRow LineFinder::recorded(const Table& table, const RowKey& key, const SummedRow& row) {
  RecordedRow recorded{row.amount, {}};
  if (key.is_size || key.hazard) return recorded;
  if (key.traits().role == ItemRole::whole_run) recorded.calls = {{"", 0, row.amount.total}};
  std::vector<CallCount>& calls = recorded.calls;
  for (const CallPlace& line : lines_of(table, row)) {
    const CallCount origin{line.function, line.line, line.hits};
    const auto adds_up = [&](const CallCount& it) {
      return it.function == origin.function && (key.traits().role == ItemRole::effect || origin.function.empty());
    };
    const auto same = std::find_if(calls.begin(), calls.end(), adds_up);
    if (same == calls.end()) {
      calls.push_back(origin);
    } else {
      same->count += origin.count;
    }
  }
  return recorded;
}

}  // namespace kbudget::detail
