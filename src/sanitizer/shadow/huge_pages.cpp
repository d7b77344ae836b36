#include "sanitizer/shadow/huge_pages.hpp"

#include <sys/mman.h>

#include <map>
#include <mutex>
#include <new>
#include <vector>

namespace kbudget::detail {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

struct BlockPool {
  std::mutex mutex;
  std::map<std::size_t, std::vector<void*>> free_by_size;
  char* page = nullptr;
  std::size_t left = 0;
};

// Never destroyed, like the cells in it.
BlockPool& block_pool() {
  static auto* const only = new BlockPool;
  return *only;
}

}  // namespace

void prefer_huge_pages(ByteRange range) {
  range = {(range.begin + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes,
           range.end / huge_page_bytes * huge_page_bytes};
  if (!range.empty()) madvise(const_cast<void*>(range.data()), range.size(), MADV_HUGEPAGE);
}

void* allocate_in_huge_page(std::size_t bytes) {
  BlockPool& pool = block_pool();
  const std::scoped_lock lock(pool.mutex);
  if (std::vector<void*>& free = pool.free_by_size[bytes]; !free.empty()) {
    void* const block = free.back();
    free.pop_back();
    return block;
  }
  if (pool.left < bytes) {
    const bool is_first = pool.page == nullptr;  // A small program needs only a part of it.
    pool.page = static_cast<char*>(operator new(huge_page_bytes, std::align_val_t{huge_page_bytes}));
    pool.left = huge_page_bytes;
    if (!is_first) prefer_huge_pages(ByteRange::at(pool.page, huge_page_bytes));
  }
  pool.left -= bytes;
  return pool.page + pool.left;
}

void free_in_huge_page(void* block, std::size_t bytes) {
  const std::scoped_lock lock(block_pool().mutex);
  block_pool().free_by_size[bytes].push_back(block);
}

}  // namespace kbudget::detail
