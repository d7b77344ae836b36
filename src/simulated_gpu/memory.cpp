#include "simulated_gpu/memory.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "sanitizer/operations.hpp"
#include "sanitizer/shadow/huge_pages.hpp"
#include "sanitizer/shadow/range_map.hpp"
#include "simulated_gpu/streams.hpp"
#include "simulated_gpu/tools.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

struct Blocks {
  std::mutex mutex;  // not the device's, so that an allocation does not wait for another thread's kernel
  RangeMap<Block> known;
  std::size_t device_bytes = 0;
};

// Never destroyed, since static Views may outlive it.
Blocks& blocks() {
  static auto* const only = new Blocks;
  return *only;
}

void add_block(const Block& block, std::size_t header_bytes) {
  sanitizer::device_activity.is_used = true;
  const Side side = block.kind == MemoryKind::device ? Side::device : Side::both;
  sanitizer::allocate({block.range.begin + header_bytes, block.range.end},
                      {block.label, space_name(block.kind), side, header_bytes}, block.is_registered);
  const std::scoped_lock lock(blocks().mutex);
  blocks().known.insert(block.range, block);
  if (block.kind == MemoryKind::device) blocks().device_bytes += block.range.size();
}

void remove_block(const Block& block) {
  const std::scoped_lock lock(blocks().mutex);
  blocks().known.erase(block.range);
  if (block.kind == MemoryKind::device) blocks().device_bytes -= block.range.size();
}

void free_block(void* memory, Queue queue) {
  const std::optional<Block> block = find_block(memory);
  if (!block || block->range.data() != memory) {
    std::fprintf(stderr, "kbudget: %p is freed as memory of the simulated GPU, which did not allocate it\n", memory);
    std::abort();
  }
  sanitizer::deallocate(block->range, queue);
  remove_block(*block);
  free_bytes(memory);
}

void copy_in(Queue queue, void* to, const void* from, std::size_t bytes) {
  sanitizer::copy(queue, ByteRange::at(to, bytes), ByteRange::at(from, bytes));
  if (bytes != 0) std::memmove(to, from, bytes);
}

}  // namespace

void* allocate_bytes(std::size_t bytes) {
  // The poison touches all of it.
  static const auto all_bytes =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (bytes > all_bytes) return nullptr;
  void* memory = sanitizer::take_from_arena(bytes);
  return memory != nullptr || posix_memalign(&memory, 256, bytes) == 0 ? memory : nullptr;
}

void free_bytes(void* memory) {
  if (memory != nullptr && !sanitizer::return_to_arena(memory)) std::free(memory);
}

std::optional<Block> find_block(const void* address) {
  const sanitizer::Unobserved unobserved;
  const std::scoped_lock lock(blocks().mutex);
  const auto* const entry = blocks().known.find(reinterpret_cast<Address>(address));
  return entry == nullptr ? std::nullopt : std::optional(entry->value);
}

std::size_t device_bytes_in_use() {
  const std::scoped_lock lock(blocks().mutex);
  return blocks().device_bytes;
}

void* allocate(MemoryKind kind, const char* label, std::size_t bytes, std::size_t header_bytes) {
  const sanitizer::Unobserved unobserved;
  void* const memory = allocate_bytes(bytes);
  if (memory == nullptr) return nullptr;
  prefer_huge_pages(ByteRange::at(memory, bytes));
  add_block({ByteRange::at(memory, bytes), kind, label}, header_bytes);
  return memory;
}

void deallocate(void* memory) {
  const LockedDevice locked;
  fence(all_streams, nullptr);
  free_block(memory, {});
}

void deallocate_async(StreamId stream, void* memory) {
  const LockedDevice locked;
  note_unreported_work();
  free_block(memory, enqueue(stream));
}

bool pin(void* memory, std::size_t bytes) {
  const LockedDevice locked;
  const ByteRange range = ByteRange::at(memory, bytes);
  if (const std::scoped_lock lock(blocks().mutex); blocks().known.first_in(range) != nullptr) return false;
  add_block({range, MemoryKind::pinned, "cudaHostRegister", true}, 0);
  return true;
}

void unpin(const Block& block) {
  const LockedDevice locked;
  sanitizer::unpin(block.range);
  remove_block(block);
}

CopyReturns when_copy_returns(const void* to, const void* from) {
  const std::optional<Block> target = find_block(to);
  if (!target || target->kind != MemoryKind::device) return CopyReturns::once_done;
  const std::optional<Block> source = find_block(from);
  if (!source) return CopyReturns::once_staged;
  return source->kind == MemoryKind::device ? CopyReturns::at_once : CopyReturns::once_done;
}

void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  const LockedDevice locked;
  const CopyReturns returns = when_copy_returns(to, from);
  if (returns != CopyReturns::at_once) fence(legacy_stream, nullptr);
  copy_in(returns == CopyReturns::once_done ? Queue{} : enqueue(legacy_stream), to, from, bytes);
  if (returns == CopyReturns::once_staged)
    sanitizer::finish_reading(queue_of(legacy_stream), ByteRange::at(from, bytes));
}

void copy_and_wait(void* to, const void* from, std::size_t bytes) {
  wait_as_fence("Kokkos::Impl::DeepCopyAsyncSimulatedGPU: Deep Copy Stream Sync", no_stream, [&] {
    const LockedDevice locked;
    await_legacy_work();
    copy_in({}, to, from, bytes);
  });
}

void copy_async(StreamId stream, void* to, const void* from, std::size_t bytes) {
  const LockedDevice locked;
  copy_in(enqueue(stream), to, from, bytes);
}

void copy_header(void* to, const void* from, std::size_t bytes) {
  const sanitizer::Unobserved unobserved;
  std::memcpy(to, from, bytes);
}

void fill_async(StreamId stream, void* to, int byte, std::size_t bytes) {
  const LockedDevice locked;
  sanitizer::fill(enqueue(stream), ByteRange::at(to, bytes));
  if (bytes != 0) std::memset(to, byte, bytes);
}

}  // namespace kbudget::detail::gpu::driver
