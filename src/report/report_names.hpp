#pragma once

#include <array>
#include <string_view>

// The words of the JSON formats, in the order of `Kind`, `Timing` and `Measure`.

namespace kbudget::detail {

constexpr std::array<std::string_view, 10> kind_names = {
    "copy",   "fill", "fence",    "kernel",       "allocation",
    "region", "mark", "mpi_call", "held_at_peak", "held_at_space_peak"};
constexpr std::array<std::string_view, 3> timing_names = {"off", "host", "fenced"};
constexpr std::array<const char*, 2> measure_names = {"by_count", "by_bytes"};

}  // namespace kbudget::detail
