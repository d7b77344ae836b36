// What the host allocates and frees.
#pragma once

#include <cstddef>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::sanitizer {

/// Whether the hooks learn of what is freed. A library that is loaded late cannot stand in for `free`, and Valgrind
/// takes its place unless it is told not to.
bool sees_frees();
/// Whether `operator delete` has been replaced by one that does not call `free`. Known from the first `sees_frees` on.
inline bool delete_bypasses_free = false;
/// From then on too. Earlier, the allocator may not be ready for questions.
inline bool has_started = false;

/// Not 0 if a host View of this size should get whole pages, so that unseen reads of it can be noticed.
std::size_t page_size_to_allocate(std::size_t bytes);
/// It is taken to be a host View with its header.
void observe_aligned_allocation(ByteRange block, bool has_own_pages);
/// The alignment that a block got when it was asked for with this one.
std::size_t given_alignment(const void* block, std::size_t asked_for);
void observe_free(ByteRange range, const void* caller);

}  // namespace kbudget::detail::sanitizer
