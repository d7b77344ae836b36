// A checked kernel overlaps fewer of its loads than a plain one, so each miss in the page table costs it more.
#pragma once

#include <cstddef>
#include <memory_resource>

#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail {

/// Asks for huge pages for all of `range` that can have them.
void prefer_huge_pages(ByteRange range);

/// For many blocks of a few sizes. Any thread may use it.
std::pmr::memory_resource& huge_page_pool();

template <class Value>
struct HugePageAllocator {
  using value_type = Value;

  Value* allocate(std::size_t count) {
    return static_cast<Value*>(huge_page_pool().allocate(count * sizeof(Value), 64));
  }
  void deallocate(Value* first, std::size_t count) { huge_page_pool().deallocate(first, count * sizeof(Value), 64); }
  bool operator==(HugePageAllocator /*other*/) const { return true; }
  bool operator!=(HugePageAllocator /*other*/) const { return false; }
};

}  // namespace kbudget::detail
