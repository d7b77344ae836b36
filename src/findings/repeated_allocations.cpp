#include <algorithm>
#include <set>

#include "findings/problems.hpp"
#include "model/kokkos_names.hpp"
#include "model/stable_label.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// A loop that fills a list with Views keeps them all, and has nothing to reuse.
bool are_all_kept(const Table& table, const RowShare& share) {
  const Event& event = *share.event;
  return std::any_of(table.rows().begin(), table.rows().end(), [&](const Row& it) {
    return it.event.kind == Kind::held_at_space_peak && it.event.region == event.region &&
           it.event.label == event.label && it.event.space == event.space &&
           it.totals.count >= table.rows()[share.row].totals.count;
  });
}

}  // namespace

void find_repeated_allocations(Diagnosis& line) {
  Shares allocations = line.shares([](const Event& it) { return it.kind == Kind::allocation && !is_implied(it); });
  if (!allocations.repeat() || are_all_kept(line.table(), allocations.largest())) return;
  const RowShare& largest = allocations.largest();
  const std::string& via = largest.via;
  const std::string& call = largest.kokkos_call;
  Problem& problem = line.report(ProblemKind::repeated_allocation, allocations);
  problem.what = (via.empty() ? "It" : via) + " allocates " + short_quote(largest.event->label) + " (" +
                 printable(largest.event->space) + ", " + format_bytes(largest.bytes / largest.count) +
                 ") again and again. Each free waits for the whole device.";
  if (!via.empty()) {
    problem.fix = "Make the object once, before the loop, or give " + via + " its work space.";
  } else if (contains(call, "create_mirror")) {
    problem.fix = "Make the mirror once, before the loop, and deep_copy into it.";
  } else if (contains(call, "resize") || contains(call, "realloc")) {
    problem.fix =
        "Allocate the largest size once, before the loop, and use a subview. Clear it where zeros are expected.";
  } else {
    problem.fix = "Allocate it once, before the loop, and reuse it. Clear it where zeros are expected.";
  }
  std::set<std::string> labels;
  for (const RowShare* share : allocations) labels.insert(stable_label(share->event->label));
  problem.rule =
      line.rule_against(with_shared_label(Query{SelectorKind::allocations}.with({FilterKind::user}), allocations),
                        allocations, static_cast<std::int64_t>(labels.size()));
}

}  // namespace kbudget::detail
