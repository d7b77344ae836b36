#include "sanitizer/settings.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "sanitizer/instrumentation/thread_state.hpp"
#include "util/environment.hpp"

namespace kbudget::detail::sanitizer {
namespace {

bool is_built_for_gpu_aware_mpi = true;

// Its callers are callbacks and MPI functions, which must not throw.
std::string setting(const char* name, std::initializer_list<const char*> choices) {
  const Unobserved unobserved;
  std::string value = environment(name);
  if (value.empty() || std::find(choices.begin(), choices.end(), value) != choices.end()) return value;
  std::string listed;
  for (const char* const choice : choices) listed += (listed.empty() ? "" : ", ") + std::string(choice);
  std::fprintf(stderr, "kbudget: %s is \"%s\", but must be one of: %s\n", name, value.c_str(), listed.c_str());
  std::_Exit(2);
}

}  // namespace

bool is_mpi_gpu_aware() {
  const std::string value = setting("KBUDGET_GPU_AWARE_MPI", {"0", "1"});
  return value.empty() ? is_built_for_gpu_aware_mpi : value == "1";
}

void assume_mpi_without_gpu() { is_built_for_gpu_aware_mpi = false; }

bool is_on() {
  static const bool is_wanted = [] {
    is_mpi_gpu_aware();
    return setting("KBUDGET_OBSERVE", {"all", "none"}) != "none";
  }();
  return is_wanted && has_observed_modules();
}

}  // namespace kbudget::detail::sanitizer
