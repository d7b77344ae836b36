#include "tool/callback_monitor.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr std::uint64_t first_interface_with_fences = 20210623;

std::string replaced(const std::vector<std::string>& names) {
  return "the program replaced kbudget's " + join(names, ", ") + (names.size() == 1 ? " callback" : " callbacks") +
         "; both get every event on the simulated GPU, or with a shared Kokkos, if the code that sets them is loaded "
         "before Kokkos starts";
}

}  // namespace

std::string CallbackMonitor::find_fault(std::uint64_t interface_version, const ToolActions& actions,
                                        std::optional<std::vector<std::string>> lost) {
  if (interface_version < first_interface_with_fences || actions.fence == nullptr) {
    return "this Kokkos is too old to report fences; use 4.0 or later";
  }
  probing_ = true;
  actions.fence(0);
  probing_ = false;
  if (!lost) return "Kokkos' callbacks were not found, so kbudget cannot tell whether it got every event";
  if (!probe_arrived_) lost->emplace_back("begin_fence");
  if (lost_copy_ && std::count(lost->begin(), lost->end(), "begin_deep_copy") == 0)
    lost->emplace_back("begin_deep_copy");
  return lost->empty() ? "" : replaced(*lost);
}

}  // namespace kbudget::detail
