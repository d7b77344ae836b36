#pragma once

#include "sanitizer/checks/bad_indices.hpp"
#include "sanitizer/shadow/access.hpp"
#include "sanitizer/shadow/byte_map.hpp"

namespace kbudget::detail {
class Checker;
}  // namespace kbudget::detail

namespace kbudget::detail::sanitizer {

/// `caller` is the return address into the code that makes the access, which may be a library without hooks.
void observe_host_access(ByteRange range, Access access, const void* caller);

void observe_host_index(BadIndex index);

/// Reports the unwritten bytes that host code has read and not stored. Not within an observer, which would miss them.
void settle_host_reads();
/// Looks at what the thread has stored last, before that memory is freed.
void settle_host_write();
/// Gives the locked checker the writes that the host's threads have put off.
void hand_over_host_writes(Checker& checker);
/// Then, what has become clear of the values that they have read. Returns the bytes that have become unwritten.
ByteMap hand_over_host_values(Checker& checker);

}  // namespace kbudget::detail::sanitizer
