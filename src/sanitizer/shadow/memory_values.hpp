// Reads the program's own bytes, some of which may be padding that nothing has written. Valgrind does not mind that
// here, so it stays useful on a program for the simulated GPU.
#pragma once

#include <vector>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// The aligned words in `range`.
std::vector<Address> words_in(ByteRange range);
/// Whether the bytes at `other` are those of `range`.
bool has_same_values(ByteRange range, Address other);

}  // namespace kbudget::detail
