#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "counting/node.hpp"
#include "model/event_order.hpp"

namespace kbudget::detail {

/// The last events of one thread, and all its fences that came just before a blocking copy.
///
/// A repeated event costs it one word: its stack is its node's last, unless a later event notes that it changed that.
class OrderLog {
 public:
  static constexpr std::size_t capacity = 8192;

  /// `earlier_stack` was the node's last before this event.
  [[gnu::always_inline]] void add(const Node& node, std::int64_t bytes, const StackCache::Entry* earlier_stack) {
    details_[added_ % capacity] = {added_, bytes, earlier_stack};
    add_repeat(node);
  }

  /// For an event with no bytes, and the same stack as its node's last.
  [[gnu::always_inline]] void add_repeat(const Node& node) { nodes_[added_++ % capacity] = &node; }

  /// False if `note_fence_of_copy` would find nothing. The last two events must exist, and the last be a copy or fill.
  [[nodiscard, gnu::always_inline]] bool may_have_fence_before_copy() const {
    const Node& node = *nodes_[(added_ - 2) % capacity];
    return node.event.kind == Kind::fence && node.role == FenceRole::ordinary;
  }

  /// Call it before adding a global fence that belongs to a copy or fill.
  void note_fence_of_copy();

  /// The events replace those in `order` if they are more. `row_of` gives a node's row, or `top_level` if it has none.
  void export_to(EventOrder& order, const std::function<RowIndex(const Node&)>& row_of) const;

 private:
  struct Details {
    std::size_t place = 0;  ///< Of the event that they belong to.
    std::int64_t bytes = 0;
    const StackCache::Entry* earlier_stack = nullptr;
  };

  using Source = std::pair<const Node*, const StackCache::Entry*>;

  struct FencesBeforeCopy {
    std::int64_t times = 0;
    std::int64_t bytes = 0;  ///< Of the first such copy.
  };

  /// Moves `place` back to it, past entries that only revise an earlier event. Null if there is none.
  const Node* event_before(std::size_t& place) const;
  /// Null for a repeated event.
  [[nodiscard]] const Details* details_at(std::size_t place) const;

  std::size_t added_ = 0;
  std::array<const Node*, capacity> nodes_{};
  std::array<Details, capacity> details_{};
  std::map<std::pair<Source, Source>, FencesBeforeCopy> fences_before_copies_;
};

}  // namespace kbudget::detail
