// What memory holds while nothing has written it: a NaN as a `double` or `float`, and a large negative integer.
//
// A byte counts as unwritten only while it still holds the poison, so code without hooks may write it.
#pragma once

#include <cstdint>
#include <vector>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::poison {

void fill(ByteRange range);
/// Whether all of it holds the poison.
bool fills(ByteRange range);
/// Whether any byte of it could be a part of the poison.
bool may_touch(ByteRange range);
/// The runs of aligned words of 4 bytes that hold it.
std::vector<ByteRange> words_in(ByteRange range);

/// For a load of just these bytes: makes them a signalling NaN of that size, which any arithmetic changes.
void sharpen(ByteRange range);
/// Whether it holds what arithmetic makes of that.
bool is_computed(ByteRange range);
/// Grows if the calling thread has computed with or compared a signalling NaN since its last call, which clears the
/// flag.
std::uint64_t invalid_operations();

}  // namespace kbudget::detail::poison
