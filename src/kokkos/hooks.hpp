#pragma once

#include <string>
#include <vector>

// Puts kbudget's callbacks into Kokkos' slots and takes them out again. Calls must not overlap.

namespace kbudget::detail {

/// Takes the slots that are not kbudget's yet, and forwards to whoever had them. Timing needs the end events too.
void install_hooks(bool timed, bool fenced);
/// Gives back each slot that is still kbudget's.
void remove_hooks();
/// The names of the slots that something else has taken since they were installed. `channels` has a bit for each
/// `Channel` that matters.
std::vector<std::string> replaced_callbacks(unsigned channels);

}  // namespace kbudget::detail
