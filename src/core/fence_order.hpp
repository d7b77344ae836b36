#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>

namespace kbudget::detail {

struct Node;

/// Follows, across threads, which launches the fences so far have covered.
///
/// Threads write a lane only when its state changes, so those on different instances share nothing that is written.
class FenceOrder {
 public:
  /// One execution space instance.
  struct alignas(64) Lane {
    std::uint32_t id = 0;
    std::atomic<const Node*> in_flight{nullptr};   ///< The last launch, until a fence covers it.
    std::atomic<const Node*> covered_by{nullptr};  ///< The last fence that was needed, until the next launch.
    std::atomic<Lane*> next{nullptr};
  };

  Lane& lane(std::uint32_t backend, std::uint32_t instance);

  void launch_kernel(Lane& lane, const Node& kernel) {
    set(lane.in_flight, &kernel);
    set(lane.covered_by, nullptr);
    set(all_covered_by_, nullptr);
  }

  /// Kokkos does not say on which instance a copy runs: it makes any next fence needed, and any fence covers it.
  void launch_copy(const Node& copy) {
    set(unknown_.in_flight, &copy);
    for (Lane* it = &unknown_; it != nullptr; it = following(*it)) set(it->covered_by, nullptr);
    set(all_covered_by_, nullptr);
  }

  /// Returns the earlier fence that makes this one needless, or null.
  const Node* fence_instance(Lane& lane, const Node& fence) {
    const Node* earlier = get(lane.covered_by);
    if (earlier == nullptr) cover(lane, fence);
    set(unknown_.in_flight, nullptr);
    return earlier;
  }

  /// Returns the earlier fence that makes this one needless, or null.
  const Node* fence_all(const Node& fence) {
    const Node* earlier = get(all_covered_by_);
    if (earlier != nullptr) return earlier;
    set(all_covered_by_, &fence);
    for (Lane* it = &unknown_; it != nullptr; it = following(*it)) cover(*it, fence);
    return nullptr;
  }

  /// A launch that no fence covers yet, or null.
  [[nodiscard]] const Node* in_flight() const;

  /// Gives all earlier work the benefit of the doubt.
  void forget();

 private:
  static const Node* get(const std::atomic<const Node*>& slot) { return slot.load(std::memory_order_acquire); }
  static void set(std::atomic<const Node*>& slot, const Node* value) {
    if (slot.load(std::memory_order_relaxed) != value) slot.store(value, std::memory_order_release);
  }
  static Lane* following(const Lane& lane) { return lane.next.load(std::memory_order_acquire); }
  static void cover(Lane& lane, const Node& fence) {
    set(lane.in_flight, nullptr);
    set(lane.covered_by, &fence);
  }

  Lane unknown_;  ///< Stands for copies and for instances not seen yet, and heads the list of lanes.
  std::atomic<const Node*> all_covered_by_{nullptr};
  std::mutex mutex_;
  std::deque<Lane> lanes_;
};

}  // namespace kbudget::detail
