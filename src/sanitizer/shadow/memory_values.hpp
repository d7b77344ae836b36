// Reads the program's own bytes, some of which may be padding that nothing has written. Valgrind does not mind that
// here, so it stays useful on a program for the simulated GPU.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// 0 if it has more than 8 bytes. This one is quick, and Valgrind does follow it.
inline std::uint64_t small_value_in(ByteRange range) {
  std::uint64_t value = 0;
  if (range.size() <= sizeof(value)) std::memcpy(&value, range.data(), range.size());
  return value;
}

/// The aligned words in `range`.
std::vector<Address> words_in(ByteRange range);
/// Whether the bytes at `other` are those of `range`.
bool has_same_values(ByteRange range, Address other);

}  // namespace kbudget::detail
