// Linux tells whether a page was touched, by any code or system call, without getting in their way: shared memory keeps
// its contents when it is dropped from the page table, and /proc/self/pagemap shows when it is back.
#pragma once

#include <cstddef>

#include "simulated_gpu/tracking/byte_set.hpp"

namespace kbudget::detail::page_probe {

std::size_t page_bytes();
/// Whether this system can tell.
bool is_available();

/// Moves the contents of whole pages, which nobody is using, to shared memory at the same address. False if it cannot.
bool make_shared(ByteRange pages);
/// Undoes that, and loses the contents.
void make_private(ByteRange pages);

/// For shared pages.
void arm(ByteRange pages);
/// Since `arm`. True if it is unknown.
bool was_touched(ByteRange pages);

}  // namespace kbudget::detail::page_probe
