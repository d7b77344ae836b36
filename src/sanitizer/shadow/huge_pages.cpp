#include "sanitizer/shadow/huge_pages.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace kbudget::detail {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

class HugePages : public std::pmr::memory_resource {
  static std::size_t alignment_for(std::size_t bytes, std::size_t least) {
    return bytes < huge_page_bytes ? least : std::max(least, huge_page_bytes);
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* const memory = std::pmr::new_delete_resource()->allocate(bytes, alignment_for(bytes, alignment));
    prefer_huge_pages(ByteRange::at(memory, bytes));
    return memory;
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment_for(bytes, alignment));
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace

void prefer_huge_pages(ByteRange range) {
  range = {(range.begin + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes,
           range.end / huge_page_bytes * huge_page_bytes};
  if (!range.empty()) madvise(const_cast<void*>(range.data()), range.size(), MADV_HUGEPAGE);
}

std::pmr::memory_resource& huge_page_pool() {
  static auto* const pool = new std::pmr::synchronized_pool_resource({4096, 16 * page_bytes}, new HugePages);
  return *pool;
}

}  // namespace kbudget::detail
