#pragma once

// Puts kbudget's callbacks into Kokkos' slots and takes them out again. Calls must not overlap.

namespace kbudget::detail {

/// Takes the slots that are not kbudget's yet, and forwards to whoever had them. Timing needs the end events too.
void install_hooks(bool timed, bool fenced);
/// Gives back each slot that is still kbudget's.
void remove_hooks();
/// One bit for each `Channel` whose slot something else has taken since it was installed.
unsigned replaced_channels();

}  // namespace kbudget::detail
