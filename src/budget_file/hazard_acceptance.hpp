#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "compare/expectation.hpp"

namespace kbudget::detail {

/// What an update does with a hazard that the record does not accept yet.
enum class NewHazards : std::uint8_t { leave_out, accept };

/// The hazards of one rank that go into its next record.
struct HazardsToRecord {
  std::map<RowKey, RecordedRow> rows;
  std::set<RowKey> unlike_record;  ///< Those of the run that the old record lacks, or has at fewer places.
  std::set<RowKey> added;          ///< Those of them that are in `rows` as the run has them.
};

/// `old` is what the record so far asks of that rank. An accepted hazard gets its new count. Where `old` accepts any
/// hazard on a View and the run stays within that, the run's hazards take its place. Throws `Error` if one that is to
/// be accepted has no line.
HazardsToRecord hazards_to_record(const Table& table, const Expectation& old, SummaryOptions options,
                                  NewHazards new_hazards);

}  // namespace kbudget::detail
