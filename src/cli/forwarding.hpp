#pragma once

#include <string>
#include <vector>

#include "cli/child.hpp"

namespace kbudget::detail {

/// The settings that make any launcher under `command` hand `variables` on to its ranks on all nodes, and the other
/// `KBUDGET_` variables too. They add to the user's own. OpenMPI and Slurm need them; MPICH, Flux, PALS and ALPS hand
/// on the whole environment anyway.
Variables settings_that_forward(const Variables& variables, const std::vector<std::string>& command);

}  // namespace kbudget::detail
