#include "output/explanation_text.hpp"

#include <algorithm>

#include "util/columns.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string describe_with_cause(const ExplainedRow& row) {
  if (!row.cause) return describe(row.action);
  if (row.action.kind == Kind::mpi_call) return describe(row.action) + " with " + describe(*row.cause) + " in flight";
  return describe(row.action) + (row.needless_or_unfenced ? " after " : " of ") + describe(*row.cause);
}

std::string describe_visits(const VisitSet& visits, bool as_changes) {
  const std::string numbers = visits.listed.empty()
                                  ? "later visits"
                                  : visits.listed.describe("visit") + (visits.all_listed ? "" : " and others");
  return "  " + numbers + " of " + std::to_string(visits.of) + " counted " + std::to_string(visits.counted) +
         (as_changes ? ", and unlike the others did:\n" : "\n");
}

// Those that are worth a line of text each. `Place` has `hits`.
template <class Place>
std::vector<Place> listed_places(const std::vector<Place>& all, const RowList& list) {
  constexpr std::size_t most_places = 10;
  std::vector<Place> listed;
  for (const Place& place : all) {
    if (listed.size() < (place.hits == list.excess ? RowList::most_suspects : most_places)) listed.push_back(place);
  }
  return listed;
}

void add_hazard(Columns& columns, const ExplainedRow& row, const RowList& list) {
  std::vector<LinePair> pairs = listed_places(row.line_pairs, list);
  if (pairs.empty()) pairs.emplace_back();
  for (const LinePair& pair : pairs) {
    const HazardText text =
        describe(*row.action.hazard, row.action.label, row.action.space, pair.own, pair.earlier, pair.example);
    const std::string share = pairs.size() > 1 ? " (" + count_of(pair.hits, "time") + " in all)" : "";
    const std::string value = list.are_changes ? format_change(row.value) : std::to_string(row.value);
    const bool is_first = &pair == pairs.data();
    columns.add({is_first ? value : "", is_first ? describe_path(row.path) : "", text.subject + ": " + text.use + share,
                 "", ""});
    columns.add({"", "", text.cause + "; " + text.fix, "", ""});
  }
  if (row.line_pairs.size() > pairs.size()) {
    const auto unlisted = static_cast<std::int64_t>(row.line_pairs.size() - pairs.size());
    columns.add({"", "", "and at " + count_of(unlisted, "more place"), "", ""});
  }
}

void add_row(Columns& columns, const ExplainedRow& row, const RowList& list, bool shows_size) {
  if (row.action.hazard) {
    add_hazard(columns, row, list);
    return;
  }
  const std::vector<SourceLine>& lines = row.lines;
  std::int64_t traced = 0;
  for (const SourceLine& line : lines) traced += line.hits;
  const bool partial = traced < row.events && !list.of_difference;
  std::string place = lines.size() == 1 ? lines[0].text() : count_of(static_cast<std::int64_t>(lines.size()), "line");
  if (partial) place += " (partial: " + std::to_string(traced) + " of " + std::to_string(row.events) + " traced)";
  columns.add({list.are_changes ? format_change(row.value) : std::to_string(row.value), describe_path(row.path),
               describe_with_cause(row), shows_size && row.bytes != 0 ? format_bytes(row.bytes) : "",
               lines.empty() ? "" : place});
  if (lines.size() < 2) return;
  const std::vector<SourceLine> listed = listed_places(lines, list);
  for (const SourceLine& line : listed)
    columns.add_note((partial ? "    at least " : "    ") + std::to_string(line.hits) + " at " + line.text());
  if (lines.size() > listed.size())
    columns.add_note("    ... and " + count_of(static_cast<std::int64_t>(lines.size() - listed.size()), "more line"));
}

}  // namespace

std::string describe(const Explanation& explanation, const Query& query) {
  constexpr std::size_t widest = 200;
  // A hazard has lines in the middle of its words, where text is shortened.
  constexpr std::size_t widest_with_hazards = 360;
  const bool shows_size = query.measure() == Measure::count && !query.has(FilterKind::per);
  std::string out;
  for (const RowList& list : explanation.lists) {
    if (list.visits) out += describe_visits(*list.visits, list.are_changes);
    Columns columns("rllrl");
    for (const ExplainedRow& row : list.rows) add_row(columns, row, list, shows_size);
    if (list.unlisted > 0) columns.add_note("... and " + count_of(list.unlisted, "more row"));
    const bool has_hazards = std::any_of(list.rows.begin(), list.rows.end(),
                                         [](const ExplainedRow& it) { return static_cast<bool>(it.action.hazard); });
    out += columns.text(2, has_hazards ? widest_with_hazards : widest);
  }
  return explanation.has_other_visits ? out + "  ... and visits with other counts\n" : out;
}

}  // namespace kbudget::detail
