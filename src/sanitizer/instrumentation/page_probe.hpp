// Linux tells whether a page was touched, by any code or system call, without getting in their way: shared memory keeps
// its contents when it is dropped from the page table, and only the first touch after that is a page fault.
#pragma once

#include <cstddef>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::page_probe {

std::size_t system_page_bytes();
/// Whether this system can tell.
bool is_available();

/// Moves the contents of whole pages, which nobody is using, to shared memory at the same address. False if it cannot.
bool make_shared(ByteRange pages);
/// Undoes that.
void make_private(ByteRange pages);
/// The same, and loses the contents.
void discard(ByteRange pages);

/// For shared pages.
void arm(ByteRange pages);
/// Since `arm`. It touches them itself.
bool was_touched(ByteRange pages);

}  // namespace kbudget::detail::page_probe
