#include "compare/hazard_places.hpp"

#include <algorithm>

#include "compare/line_finder.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string function_of_use(const CallStack& stack, const CallPlace& line) {
  if (line.file.empty()) return line.place;
  const std::string named = named_function_in(stack, line.file);
  return line.function.substr(0, line.function.rfind(": ") + 2) + (named.empty() ? "operator" : named);
}

// The debug information of an inlined function may lack its scopes.
bool may_be_same_function(const std::string& a, const std::string& b) {
  if (a == b || !contains(a, ": ") || !contains(b, ": ")) return a == b;
  const std::size_t file_size = a.rfind(": ") + 2;
  if (a.compare(0, file_size, b, 0, b.rfind(": ") + 2) != 0) return false;
  return ends_with(a, "::" + b.substr(file_size)) || ends_with(b, "::" + a.substr(file_size));
}

}  // namespace

RowKey as_recorded(const RowKey& hazard, const std::set<RowKey>& recorded) {
  if (recorded.count(hazard) != 0) return hazard;
  const auto found = std::find_if(recorded.begin(), recorded.end(), [&](const RowKey& it) {
    return it.hazard && it.label == hazard.label && it.hazard->uses == hazard.hazard->uses &&
           may_be_same_function(it.hazard->function, hazard.hazard->function) &&
           may_be_same_function(it.hazard->earlier_function, hazard.hazard->earlier_function);
  });
  return found == recorded.end() ? hazard : *found;
}

bool HazardPlace::has_lines_of(const HazardPlace& other) const {
  const auto lines = [](const HazardPlace& it) {
    return std::tie(it.line.file, it.line.place, it.launch, it.function, it.earlier.file, it.earlier.place,
                    it.earlier_launch, it.earlier_function);
  };
  return lines(*this) == lines(other);
}

std::vector<HazardPlace> hazard_places(const Table& table, RowIndex row) {
  const Totals& totals = table.rows()[row].totals;
  std::vector<HazardPlace> places;
  std::int64_t left = totals.count;
  const auto add = [&](const HazardPlace& place, std::int64_t hits) {
    if (hits <= 0) return;
    auto same = std::find_if(places.begin(), places.end(), [&](const auto& it) { return it.has_lines_of(place); });
    if (same == places.end()) same = places.insert(same, place);
    same->line.hits += hits;
    left -= hits;
  };
  LineFinder finder;
  for (const Site& site : totals.sites) {
    const auto [own, earlier] = split_stacks(*site.stack);
    const CallPlace& line = finder.line_of(own);
    const CallPlace& earlier_line = finder.line_of(earlier);
    const CallPlace& launch = finder.line_of(launch_of(own));
    const CallPlace& earlier_launch = finder.line_of(launch_of(earlier));
    add({row, line, earlier_line, UseLines::of(line.text(), launch.text()).launch,
         UseLines::of(earlier_line.text(), earlier_launch.text()).launch, function_of_use(launch_of(own), launch),
         function_of_use(launch_of(earlier), earlier_launch), site.example_or_none()},
        std::min(site.hits, left));
  }
  add({row, {}, {}}, left);
  return places;
}

std::int64_t count_places(const std::vector<HazardPlace>& places) {
  std::int64_t distinct = 0;
  for (auto place = places.begin(); place != places.end(); ++place)
    distinct += std::none_of(places.begin(), place, [&](const auto& it) { return it.has_lines_of(*place); }) ? 1 : 0;
  return distinct;
}

}  // namespace kbudget::detail
