#pragma once

#include <map>
#include <string>

#include "kbudget/budget.hpp"

namespace kbudget {

/// The rules and the record of a budget file that apply to this backend, Kokkos version, number of ranks and `tags`.
///
/// The file is read when it is checked, under MPI by rank 0. A missing or bad file fails the check. With
/// `KBUDGET_UPDATE=1` in the environment the check records the file first.
[[nodiscard]] Budget budget_file(const std::string& path, const std::map<std::string, std::string>& tags = {});

}  // namespace kbudget
