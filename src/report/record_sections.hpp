#pragma once

#include <string>

#include "report/budget_document.hpp"

// A record is a section whose header names one backend, one Kokkos release and one number of ranks, as an update
// writes it. It belongs to that configuration alone. Any other section may serve several.

namespace kbudget::detail {

/// Whether the section is a record that applies to `run`.
bool is_record_of(const Section& section, const Configuration& run);

/// Whether the section applies to a configuration that has a record in the file and is not `run`.
bool serves_another_record(const Section& section, const BudgetDocument& document, const Configuration& run);

/// The text in which records made without one of this run's tags no longer apply to it, so that they cannot disagree
/// with its own.
std::string with_records_told_apart(const BudgetDocument& document, const Configuration& run);

/// The conditions for this run's record. They keep it from runs with tags that other sections name and this run lacks.
std::string conditions_of_record(const BudgetDocument& document, const Configuration& run);

}  // namespace kbudget::detail
