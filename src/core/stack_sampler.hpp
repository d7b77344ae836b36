#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/node.hpp"

namespace kbudget::detail {

/// Captures a bounded number of stacks for each row of one thread: those of its first events, and then one for each
/// new stack depth, which is a cheap sign of another caller.
class StackSampler {
 public:
  static constexpr std::int64_t first_events = 16;
  static constexpr std::int64_t max_captures = 100'000;

  /// The bit in `Node::known_depths` for the calling function's depth.
  [[gnu::always_inline]] static std::uint64_t depth_bit() {
    // The canonical frame address needs no frame pointer, and is on the real stack under AddressSanitizer too.
    return std::uint64_t{1} << ((reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()) >> 4U) & 63U);
  }

  void sample(Node& node, std::uint64_t depth);

 private:
  std::int64_t captures_ = 0;
  std::map<std::vector<std::uint64_t>, std::shared_ptr<const CallStack>> stacks_;
};

}  // namespace kbudget::detail
