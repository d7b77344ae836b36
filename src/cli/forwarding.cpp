#include "cli/forwarding.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "util/environment.hpp"

namespace kbudget::detail {
namespace {

std::vector<std::string> names_to_forward(const Variables& variables) {
  std::set<std::string> names;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::string name = text.substr(0, text.find('='));
    if ((starts_with(name, "KBUDGET_") && name != "KBUDGET_RANK") || name == "KOKKOS_TOOLS_ARGS") names.insert(name);
  }
  for (const auto& [name, value] : variables) {
    if (value) names.insert(name);
  }
  return {names.begin(), names.end()};
}

std::string appended(const std::string& list, const std::vector<std::string>& names, const std::string& separator) {
  return (list.empty() ? "" : list + separator) + join(names, separator);
}

void forward_in_open_mpi(Variables& settings, const std::vector<std::string>& names,
                         const std::vector<std::string>& command) {
  // Version 5 and later forward what this list of PMIx matches.
  const char* const patterns = "PMIX_MCA_pmdl_ompi_include_envars";
  settings[patterns] = appended(environment(patterns).empty() ? "OMPI_*,OPAL_*" : environment(patterns), names, ",");

  // Version 4 has two lists. It refuses the first together with -x, and the second together with the first.
  const char* const users_list = "OMPI_MCA_mca_base_env_list";
  const char* const tuning_list = "OMPI_MCA_mca_base_env_list_internal";
  const std::string own_separator = environment("OMPI_MCA_mca_base_env_list_delimiter");
  if (std::getenv(users_list) != nullptr) {
    settings[users_list] = appended(environment(users_list), names, own_separator.empty() ? ";" : own_separator);
  } else if (std::none_of(command.begin(), command.end(),
                          [](const std::string& word) { return contains(word, "mca_base_env_list"); })) {
    settings[tuning_list] = appended(environment(tuning_list), names, ";");
  }
}

// `sbatch --export=NONE`, or a list there, holds for each `srun` of the job too.
void forward_in_slurm(Variables& settings, const std::vector<std::string>& names) {
  for (const char* variable : {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"}) {
    const std::string list = environment(variable);
    const std::vector<std::string> words = split(lower_case(list), ',');
    if (words.empty() || std::find(words.begin(), words.end(), "all") != words.end()) continue;
    settings[variable] = appended(words[0] == "none" || words[0] == "nil" ? "" : list, names, ",");
  }
}

}  // namespace

Variables settings_that_forward(const Variables& variables, const std::vector<std::string>& command) {
  const std::vector<std::string> names = names_to_forward(variables);
  Variables settings;
  forward_in_open_mpi(settings, names, command);
  forward_in_slurm(settings, names);
  return settings;
}

}  // namespace kbudget::detail
