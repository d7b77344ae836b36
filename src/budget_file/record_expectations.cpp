#include "budget_file/record_expectations.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "kbudget/error.hpp"

namespace kbudget::detail {

std::vector<const RecordedConfiguration*> nearest_configurations(const TestRecord& record, const Configuration& run) {
  const auto likeness = [&](const RecordedConfiguration& recorded) {
    const Configuration& it = recorded.configuration;
    return std::tuple(it.device() == run.device(), it.tags == run.tags, it.ranks == run.ranks,
                      it.known_backend() == run.known_backend() && it.release() == run.release());
  };
  std::vector<const RecordedConfiguration*> nearest;
  for (const RecordedConfiguration& recorded : record.configurations) {
    if (!nearest.empty() && likeness(recorded) > likeness(*nearest[0])) nearest.clear();
    if (nearest.empty() || likeness(recorded) == likeness(*nearest[0])) nearest.push_back(&recorded);
  }
  return nearest;
}

RecordExpectations::RecordExpectations(const TestRecord& record, std::vector<const RecordedConfiguration*> references,
                                       const Configuration& run)
    : record_(record), references_(std::move(references)), ranks_(run.ranks) {
  for (const RecordedConfiguration* reference : references_) {
    const Configuration& it = reference->configuration;
    if (it.device() != run.device()) unlike_in_ |= on_device;
    if (it.ranks != run.ranks) unlike_in_ |= on_rank_count;
    if (it.known_backend() != run.known_backend() || it.release() != run.release()) unlike_in_ |= on_kokkos_build;
    observed_ &= reference->observed;
  }
  for (const RecordSection& section : record.sections) {
    std::vector<NumberSet>& ranks = ranks_of_section_.emplace_back();
    for (const RecordedConfiguration* reference : references_)
      ranks.push_back(ranks_meeting(section.conditions, reference->configuration));
  }
}

const Expectation& RecordExpectations::operator()(std::int64_t rank) {
  // With another number of ranks, rank 0 is held to rank 0, and the others to all the others.
  std::vector<NumberSet> counterparts;
  for (const RecordedConfiguration* reference : references_) {
    const std::int64_t last = reference->configuration.ranks - 1;
    counterparts.push_back(last + 1 == ranks_ || rank == 0 ? NumberSet(rank, rank)
                                                           : NumberSet(std::min<std::int64_t>(last, 1), last));
  }
  std::vector<Coverage> coverage;
  for (const std::vector<NumberSet>& ranks : ranks_of_section_) {
    bool has_all = true;
    bool has_some = false;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const NumberSet others = counterparts[i].without(ranks[i]);
      has_all &= others.empty();
      has_some |= !(others == counterparts[i]);
    }
    coverage.push_back(has_some ? Coverage::some : Coverage::none);
    if (has_all) coverage.back() = Coverage::all;
  }
  if (const auto known = by_coverage_.find(coverage); known != by_coverage_.end()) return known->second;

  constexpr unsigned observable = on_observed_mpi | on_tracked_memory;
  const unsigned needed = observed_ & ((unlike_in_ & on_device) != 0 ? unsigned{on_observed_mpi} : observable);
  Expectation expectation{{}, {}, unlike_in_ | (observable & ~observed_), needed};
  if (checks_all_) expectation = {};
  for (std::size_t i = 0; i < coverage.size(); ++i) {
    for (auto row = record_.sections[i].rows.begin();
         coverage[i] != Coverage::none && row != record_.sections[i].rows.end(); ++row) {
      const bool is_first =
          expectation.rows.try_emplace(expectation.rows.end(), row->first, &row->second)->second == &row->second;
      if (coverage[i] == Coverage::some) expectation.unchecked_rows.insert(row->first);
      if (is_first || coverage[i] == Coverage::some) continue;
      throw Error("the record has " + row->first.text() +
                  " twice for one rank, perhaps from a merge; remove one of them");
    }
  }
  left_out_differences_ |= !expectation.unchecked_rows.empty();
  return by_coverage_.emplace(coverage, std::move(expectation)).first->second;
}

}  // namespace kbudget::detail
