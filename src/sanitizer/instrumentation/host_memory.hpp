// What the host allocates and frees.
#pragma once

#include <cstddef>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::sanitizer {

/// Not 0 if a host View of this size should get whole pages, so that unseen reads of it can be noticed.
std::size_t page_size_to_allocate(std::size_t bytes);
/// It is taken to be a host View with its header.
void observe_aligned_allocation(ByteRange block, bool has_own_pages);
void observe_free(ByteRange range, const void* caller);

}  // namespace kbudget::detail::sanitizer
