#pragma once

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::sanitizer {

/// Whether `address` is in a constant or variable of the program that device code may use: one that is read-only, that
/// is declared `__device__` or in a call operator, or that belongs to the host branch of a library's device function.
/// Narrows `around` to where the answer holds. It is for one thread at a time.
bool is_device_variable(Address address, ByteRange& around);

}  // namespace kbudget::detail::sanitizer
