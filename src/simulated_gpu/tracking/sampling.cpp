#include "simulated_gpu/tracking/sampling.hpp"

#include <algorithm>
#include <array>

namespace kbudget::detail {

Stretch Sampling::next(std::uint64_t done, std::uint64_t size) const {
  if (launches_ <= 1 || accesses_ < allowance) return {size - done, true};
  // The two ends of a short loop are a large share of it, so they are observed in few launches.
  constexpr std::uint64_t short_loop = 128;
  if (size < short_loop && launches_ % (short_loop / size) != 0) return {size - done, false};

  constexpr std::uint64_t parts = 1024;
  const std::uint64_t length = std::max<std::uint64_t>(size / parts, 1);
  const std::uint64_t last = size - length;
  // An odd step visits each part of a half in turn. The stretches are one longer, to leave no gap between parts.
  const std::uint64_t part = launches_ * 317 % (parts / 2);
  const auto start_of = [&](std::uint64_t index) { return (size / parts * index) + (size % parts * index / parts); };
  const bool has_middle = size >= parts || launches_ % ((parts / size) + 1) == 0;
  const std::array<std::array<std::uint64_t, 2>, 4> samples{{
      {0, length},
      {start_of(part), has_middle ? start_of(part) + length + 1 : 0},
      {start_of(part + (parts / 2)), has_middle ? start_of(part + (parts / 2)) + length + 1 : 0},
      {last, size},
  }};
  std::uint64_t next_start = last;
  for (const auto& [begin, end] : samples) {
    if (begin <= done && done < end) return {std::min(end, size) - done, true};
    if (done < begin && begin < end) next_start = std::min(next_start, begin);
  }
  return {next_start - done, false};
}

}  // namespace kbudget::detail
