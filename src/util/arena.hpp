#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace kbudget::detail {

/// Memory for many small objects that all end together. It stands in for `std::pmr`, which GCC 8 lacks.
class Arena {
 public:
  Arena() : outer_(std::exchange(current, this)) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { current = outer_; }

  /// From the newest arena of this thread.
  static void* allocate(std::size_t bytes) {
    constexpr std::size_t units_in_a_block = 4096;
    const std::size_t units = (bytes + sizeof(Unit) - 1) / sizeof(Unit);
    if (units > current->units_left_) {
      current->units_left_ = std::max(units, units_in_a_block);
      current->blocks_.emplace_back(new Unit[current->units_left_]);
    }
    current->units_left_ -= units;
    return current->blocks_.back().get() + current->units_left_;
  }

 private:
  using Unit = std::size_t;

  static inline thread_local Arena* current = nullptr;

  Arena* outer_;
  std::vector<std::unique_ptr<Unit[]>> blocks_;  // NOLINT(*-avoid-c-arrays)
  std::size_t units_left_ = 0;
};

/// For containers that end before the arena does, and whose elements need no more alignment than a pointer.
template <class Value>
struct ArenaAllocator {
  using value_type = Value;

  ArenaAllocator() = default;
  template <class Other>
  ArenaAllocator(const ArenaAllocator<Other>& /*other*/) {}

  Value* allocate(std::size_t count) { return static_cast<Value*>(Arena::allocate(count * sizeof(Value))); }
  void deallocate(Value* /*values*/, std::size_t /*count*/) {}
  bool operator==(const ArenaAllocator& /*other*/) const { return true; }
  bool operator!=(const ArenaAllocator& /*other*/) const { return false; }
};

}  // namespace kbudget::detail
