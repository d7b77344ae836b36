#include "tool/callback_monitor.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <new>

#include "util/environment.hpp"

namespace kbudget::detail {
namespace {

constexpr std::uint64_t first_interface_with_fences = 20210623;

// Room for Kokkos' `EventSet`, which is all pointers and has had 275 of them in every release.
using EventSet = std::array<void*, 1024>;

std::string replaced(const std::string& what) {
  return "the program replaced kbudget's " + what + ", as Tpetra's counters and TPETRA_TIME_KOKKOS_* variables do";
}

}  // namespace

std::string CallbackMonitor::find_fault(std::uint64_t interface_version, const ToolActions& actions,
                                        const std::vector<void*>& callbacks) {
  if (interface_version < first_interface_with_fences || actions.fence == nullptr) {
    return "this Kokkos is too old to report fences; use 4.0 or later";
  }
  probing_ = true;
  actions.fence(0);
  probing_ = false;
  if (!probe_arrived_) return replaced("fence callback");
  if (lost_copy_) return replaced("deep_copy callback");

  // A shared Kokkos, or a program that exports its symbols, can be asked.
  if (void* getter = dlsym(RTLD_DEFAULT, "_ZN6Kokkos5Tools12Experimental13get_callbacksEv")) {
    EventSet slots{};
    // Constructing in place lets Kokkos fill only the front, and leaves the rest as it is.
    new (&slots) EventSet(reinterpret_cast<EventSet (*)()>(getter)());
    const auto is_in_place = [&](void* callback) {
      return std::find(slots.begin(), slots.end(), callback) != slots.end();
    };
    return std::all_of(callbacks.begin(), callbacks.end(), is_in_place) ? "" : replaced("callbacks");
  }
  for (const char* name : {"TPETRA_TIME_KOKKOS_DEEP_COPY", "TPETRA_TIME_KOKKOS_FUNCTIONS"}) {
    if (is_switched_on(name)) return std::string(name) + " makes Tpetra replace kbudget's callbacks; unset it";
  }
  return "";
}

}  // namespace kbudget::detail
