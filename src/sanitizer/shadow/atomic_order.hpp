#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <unordered_map>
#include <vector>

#include "sanitizer/shadow/byte_range.hpp"
#include "sanitizer/shadow/kernel_order.hpp"

namespace kbudget::detail {

/// What a thread has learnt of others through atomics. 0 is nothing.
using Knowledge = std::uint32_t;

/// The order that atomics and fences make within one stage of a kernel.
///
/// A write to an atomic variable passes on all that came before the writer's last fence. Knowledge is a node in a graph
/// of such writes, so passing it on takes a constant time. The graph is searched only when two accesses conflict.
class AtomicOrder {
 public:
  static constexpr std::size_t full_effort = std::numeric_limits<std::size_t>::max();

  explicit AtomicOrder(const KernelOrder& order) : order_(order) {}

  void clear();
  Knowledge join(Knowledge a, Knowledge b);
  /// What a read of the variable tells.
  [[nodiscard]] Knowledge read(Address variable) const;
  /// By the running thread, which passes on `known`, and all up to its last `fence` unless that is null. A write that
  /// does not depend on the old value hides the earlier writes.
  void write(Address variable, bool depends_on_old, Knowledge known, const Viewpoint* fence);

  /// Whether `known` puts the strand before its holder. It may answer no after about `effort` steps.
  bool precedes(Strand strand, Knowledge known, std::size_t effort);

 private:
  struct Node {
    Knowledge first = 0;
    Knowledge second = 0;
    /// The first in a series of writes to one variable, each of which passes on those before it; or 0 for a join.
    Knowledge series = 0;
    std::uint32_t search = 0;  ///< The last that has reached it.
  };
  struct Release {
    Strand written_in;
    std::int64_t unit;
    Viewpoint fence;
    Knowledge node;
  };
  /// Outwards from one node, as far back as another. The next question often has the same root.
  struct Search {
    Knowledge root = 0;
    Knowledge oldest = 0;
    std::deque<Knowledge> frontier;
    std::unordered_map<Knowledge, Knowledge> latest_by_series;
  };

  Knowledge add(Node node);
  void aim_search(Knowledge root, Knowledge oldest);
  void reach(Knowledge node);
  [[nodiscard]] bool has_reached_any(const std::vector<Knowledge>& nodes) const;

  const KernelOrder& order_;
  std::vector<Node> nodes_{1};
  std::deque<Release> releases_;
  std::unordered_map<Address, Knowledge> last_writes_;
  Search search_;
  std::uint32_t searches_ = 0;
  std::vector<Knowledge> candidates_;
};

}  // namespace kbudget::detail
