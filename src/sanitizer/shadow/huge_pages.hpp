// A checked kernel overlaps fewer of its loads than a plain one, so each miss in the page table costs it more.
#pragma once

#include <cstddef>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// Asks for huge pages for all of `range` that can have them.
void prefer_huge_pages(ByteRange range);

/// For many blocks of a few small sizes, which are kept for reuse. Any thread may call them.
void* allocate_in_huge_page(std::size_t bytes);
void free_in_huge_page(void* block, std::size_t bytes);

template <class Value>
struct HugePageAllocator {
  using value_type = Value;

  Value* allocate(std::size_t count) { return static_cast<Value*>(allocate_in_huge_page(count * sizeof(Value))); }
  void deallocate(Value* first, std::size_t count) { free_in_huge_page(first, count * sizeof(Value)); }
  bool operator==(HugePageAllocator /*other*/) const { return true; }
  bool operator!=(HugePageAllocator /*other*/) const { return false; }
};

}  // namespace kbudget::detail
