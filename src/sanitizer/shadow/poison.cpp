#include "sanitizer/shadow/poison.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>

namespace kbudget::detail::poison {
namespace {

// Twice this is a signalling NaN of 8 bytes. No word is one of both sizes.
constexpr std::uint32_t usual_word = 0xFFF5A5A5;
constexpr std::uint32_t float_word = 0xFFA5A5A5;
constexpr std::uint64_t usual_pair = (std::uint64_t{usual_word} << 32U) | usual_word;

template <class Value>
Value load(Address address) {
  Value value;
  std::memcpy(&value, ByteRange{address, address}.data(), sizeof(value));
  return value;
}

template <class Value>
void store(Address address, Value value) {
  std::memcpy(const_cast<void*>(ByteRange{address, address}.data()), &value, sizeof(value));
}

bool is_byte(Address address) {
  const auto byte = load<std::uint8_t>(address);
  return byte == 0xA5 || byte == 0xF5 || byte == 0xFF;
}

bool is_word(Address address) {
  const auto word = load<std::uint32_t>(address);
  return word == usual_word || word == float_word;
}

ByteRange whole_words(ByteRange range) { return {(range.begin + 3) / 4 * 4, range.end / 4 * 4}; }

}  // namespace

void fill(ByteRange range) {
  const auto fill_bytes = [](ByteRange part) {
    for (Address at = part.begin; at < part.end; ++at)
      store(at, load<std::uint8_t>(ByteRange::at(&usual_word, 0).begin + (at % 4)));
  };
  const ByteRange pairs{std::min((range.begin + 7) / 8 * 8, range.end), range.end / 8 * 8};
  fill_bytes({range.begin, pairs.begin});
  std::fill_n(static_cast<std::uint64_t*>(const_cast<void*>(pairs.data())), pairs.size() / 8, usual_pair);
  fill_bytes({std::max(pairs.begin, pairs.end), range.end});
}

bool fills(ByteRange range) {
  // Bytes that were moved one by one need not be in their places.
  const ByteRange words = whole_words(range);
  if (words.size() == range.size() && range.size() <= 8) return is_word(words.begin) && is_word(words.end - 4);
  for (Address at = range.begin; at < range.end; ++at) {
    if (!is_byte(at)) return false;
  }
  return true;
}

bool may_touch(ByteRange range) {
  for (Address at = range.begin; at < range.end; ++at) {
    if (is_byte(at)) return true;
  }
  return false;
}

std::vector<ByteRange> words_in(ByteRange range) {
  std::vector<ByteRange> runs;
  range = whole_words(range);
  for (Address at = range.begin; at < range.end; at += 4) {
    if (!is_word(at)) continue;
    if (runs.empty() || runs.back().end != at) runs.push_back({at, at});
    runs.back().end = at + 4;
  }
  return runs;
}

void sharpen(ByteRange range) {
  if (range.size() == 4) store(range.begin, float_word);
  if (range.size() == 8) store(range.begin, usual_pair);
}

bool is_computed(ByteRange range) {
  // With the bit that makes a NaN quiet, and either sign.
  if (range.size() == 4) return load<std::uint32_t>(range.begin) << 1U == (float_word | (1U << 22U)) << 1U;
  return range.size() == 8 && load<std::uint64_t>(range.begin) << 1U == (usual_pair | (std::uint64_t{1} << 51U)) << 1U;
}

std::uint64_t invalid_operations() {
  static __thread std::uint64_t count = 0;
  if (std::fetestexcept(FE_INVALID) == 0) return count;
  std::feclearexcept(FE_INVALID);
  return ++count;
}

}  // namespace kbudget::detail::poison
