#pragma once

#include <cstdint>
#include <string_view>

// Hashes that are the same in every build, so that files may store them.

namespace kbudget::detail {

/// The finalizer of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
  value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
  return value ^ (value >> 31U);
}

constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t value) {
  return scramble(hash + 0x9E3779B97F4A7C15U) + value;
}

/// FNV-1a.
constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char character : text) hash = (hash ^ static_cast<unsigned char>(character)) * 0x100000001B3U;
  return hash;
}

}  // namespace kbudget::detail
