#pragma once

#include "sanitizer/shadow/access.hpp"
#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {
class Checker;
}  // namespace kbudget::detail

namespace kbudget::detail::sanitizer {

/// `caller` is the return address into the code that makes the access, which may be a library without hooks.
void observe_host_access(ByteRange range, Access access, const void* caller);

/// Gives the locked checker the writes that the host's threads have put off.
void hand_over_host_writes(Checker& checker);

}  // namespace kbudget::detail::sanitizer
