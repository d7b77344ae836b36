#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/event.hpp"
#include "stacks/stack_pair.hpp"
#include "util/fields.hpp"
#include "util/number_set.hpp"

// The rows of one rank that lie behind a missed rule.

namespace kbudget::detail {

/// Events that read the same in a message.
struct ExplainedRow {
  std::vector<std::string> path;
  Action action;
  SharedValue<Action> cause;
  bool needless_or_unfenced = false;
  std::int64_t value = 0;  ///< What they add to the rule's count.
  std::int64_t events = 0;
  std::int64_t bytes = 0;
  std::vector<SourceLine> lines;
  std::vector<LinePair> line_pairs;  ///< Of the two uses in `action.hazard`.

  static constexpr auto fields() {
    using Self = ExplainedRow;
    return std::tuple(Field{"region", &Self::path}, Field{"event", &Self::action}, Field{"cause", &Self::cause},
                      Field{"misplaced", &Self::needless_or_unfenced}, Field{"value", &Self::value},
                      Field{"events", &Self::events}, Field{"size_bytes", &Self::bytes}, Field{"lines", &Self::lines},
                      Field{"line_pairs", &Self::line_pairs});
  }
};

/// Visits that counted the same.
struct VisitSet {
  NumberSet listed;
  bool all_listed = true;
  std::int64_t of = 0;  ///< How many visits there were in all.
  std::int64_t counted = 0;

  static constexpr auto fields() {
    return std::tuple(Field{"listed", &VisitSet::listed}, Field{"all_listed", &VisitSet::all_listed},
                      Field{"of", &VisitSet::of}, Field{"counted", &VisitSet::counted});
  }
};

struct RowList {
  /// A row or line that counts just the `excess` may be the new one. So a list that is cut keeps those, up to this
  /// many.
  static constexpr std::size_t most_suspects = 100;

  SharedValue<VisitSet> visits;    ///< For a rule with `.per()`, those that did this.
  bool are_changes = false;        ///< From the usual visit, or from the other side of a difference.
  bool of_difference = false;      ///< Then `ExplainedRow::events` is one too.
  std::vector<ExplainedRow> rows;  ///< Largest first, but last those that another rule accounts for.
  std::int64_t unlisted = 0;
  std::int64_t excess = 0;  ///< Of the count over its limit, if that is known.

  static constexpr auto fields() {
    return std::tuple(Field{"visits", &RowList::visits}, Field{"are_changes", &RowList::are_changes},
                      Field{"excess", &RowList::excess}, Field{"of_difference", &RowList::of_difference},
                      Field{"rows", &RowList::rows}, Field{"unlisted", &RowList::unlisted});
  }
};

struct Explanation {
  std::vector<RowList> lists;
  bool has_other_visits = false;  ///< That miss too, with counts that no list shows.

  static constexpr auto fields() {
    return std::tuple(Field{"lists", &Explanation::lists}, Field{"has_other_visits", &Explanation::has_other_visits});
  }
};

}  // namespace kbudget::detail
