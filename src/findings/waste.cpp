#include "findings/problems.hpp"
#include "model/kokkos_names.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string how_not_to_initialize(const std::string& kokkos_call) {
  if (contains(kokkos_call, "create_mirror") || contains(kokkos_call, "resize") || contains(kokkos_call, "realloc")) {
    return "Pass Kokkos::WithoutInitializing as the first argument, unless a run with other input reads the zeros.";
  }
  return "Allocate it with Kokkos::view_alloc(label, Kokkos::WithoutInitializing), unless a run with other input reads "
         "the zeros.";
}

std::string how_not_to_waste(const RowShare& write, bool always) {
  const std::string& via = write.via;
  const Event& event = *write.event;
  if (event.kind == Kind::initialization) {
    return via.empty() ? how_not_to_initialize(write.kokkos_call)
                       : "Tell " + via + " not to initialize it, if it can be told.";
  }
  if (event.waste == Waste::repeated)
    return always ? "Delete it: the data is there already." : "Copy only after the source has changed.";
  if (!via.empty())
    return "Ask " + via + " only for data that is read; for data that is overwritten, ask for write-only access.";
  return always ? "Delete it, unless a run with other input reads it." : "Do it only when the data will be read.";
}

void find_wasted(Diagnosis& line, Kind kind, SelectorKind selector, ProblemKind sort) {
  const auto is_write = [&](const Event& it) { return it.kind == kind && !is_implied(it); };
  const Shares all = line.shares(is_write);
  const Shares wasted = line.shares([&](const Event& it) { return is_write(it) && it.waste != Waste::none; });
  const bool always = wasted.count() == all.count();
  // Leaving out an initialization that is sometimes read would be a fault.
  if (wasted.bytes() == 0 || (!always && (kind == Kind::initialization || !wasted.repeat()))) return;
  const RowShare& largest = wasted.largest();
  Action action = largest.event->action();
  action.waste = Waste::none;
  Problem& problem = line.report(sort, wasted);
  problem.what =
      short_description(action) + " is wasted" +
      (always ? "" : " in " + std::to_string(wasted.count()) + " of " + std::to_string(all.count()) + " calls") + ": " +
      describe(largest.event->waste) + ".";
  problem.fix = how_not_to_waste(largest, always);
  problem.rule = line.rule_against(with_shared_label(Query{selector}.with({FilterKind::wasted}), wasted), wasted);
}

}  // namespace

void find_waste(Diagnosis& line) {
  if (!line.index().run().tracks_memory()) return;
  find_wasted(line, Kind::copy, SelectorKind::copies, ProblemKind::wasted_copy);
  find_wasted(line, Kind::fill, SelectorKind::fills, ProblemKind::wasted_fill);
  find_wasted(line, Kind::initialization, SelectorKind::initializations, ProblemKind::wasted_initialization);
}

}  // namespace kbudget::detail
