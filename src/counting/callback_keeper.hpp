// Kokkos has one slot for each callback, and its setters replace silently. So kbudget intercepts them: each part of it
// that holds slots hands them back while the program changes one, and then puts itself in front again.
#pragma once

#include <array>

#define KBUDGET_GET_CALLBACKS_SYMBOL "_ZN6Kokkos5Tools12Experimental13get_callbacksEv"
// From 5.2 on Kokkos remembers whether its table is empty, and looks again only in a setter. So this one, which is not
// intercepted, is called with the table's first entry once the keepers have stepped in.
#define KBUDGET_SET_INIT_SYMBOL \
  "_ZN6Kokkos5Tools12Experimental17set_init_callbackEPFvimjP34Kokkos_Profiling_KokkosPDeviceInfoE"

namespace kbudget::detail {

/// Kokkos' `EventSet`, which is all pointers and has had this many in every release.
using CallbackTable = std::array<void*, 275>;

struct CallbackKeeper {
  void (*step_aside)();
  void (*step_in)();
  /// Turns a copy of Kokkos' table into what it would be without this keeper. `deep_copy` asks that way whether to make
  /// its events, so their two slots are never emptied. A keeper's callback that is set again stands for none.
  void (*hide)(CallbackTable& table);
  CallbackKeeper* older = nullptr;

  /// Calls `change` while `keeper` and the older ones stand aside.
  template <class Change>
  static void without(const CallbackKeeper* keeper, const Change& change) {  // NOLINT(misc-no-recursion)
    if (keeper == nullptr) return change();
    keeper->step_aside();
    without(keeper->older, change);
    keeper->step_in();
  }

  static void hide_all(const CallbackKeeper* keeper, CallbackTable& table) {  // NOLINT(misc-no-recursion)
    if (keeper == nullptr) return;
    hide_all(keeper->older, table);
    keeper->hide(table);
  }
};

}  // namespace kbudget::detail

/// The latest keeper of a program that has the simulated GPU, whose setters the linker has intercepted.
extern "C" kbudget::detail::CallbackKeeper** kbudget_callback_keepers();
