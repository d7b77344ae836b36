#pragma once

#include <cstdint>

namespace kbudget {

/// Whether and how a counter times what it counts. Time never affects a verdict.
enum class Timing : std::uint8_t {
  off,
  host,    ///< Host time, with no fence added: an asynchronous kernel is charged for its launch alone.
  fenced,  ///< Host time, with an uncounted global fence at both ends of every kernel and region.
};

}  // namespace kbudget
