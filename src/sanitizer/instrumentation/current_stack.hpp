#pragma once

#include "sanitizer/shadow/places.hpp"

namespace kbudget::detail::sanitizer {

/// The calling thread's stack. It begins at the return address `caller`, if that is given.
SharedStack current_stack(const void* caller = nullptr);

/// The same, but within a kernel it ends where the kernel begins, and so holds for each of its launches.
SharedStack stack_of_access(const void* caller);

/// Whether the calls come from an MPI library, or from a thread that runs none of the program's code.
bool is_inside_mpi(const CallStack& stack);

}  // namespace kbudget::detail::sanitizer
