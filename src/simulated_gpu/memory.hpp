// The memory that the driver knows, and the order of copies.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "kbudget/simulated_gpu/driver.hpp"
#include "sanitizer/shadow/byte_range.hpp"

namespace kbudget::detail::gpu::driver {

struct Block {
  ByteRange range;
  MemoryKind kind;
  std::string label;
  bool is_registered = false;  ///< The program allocated it on the host, and then pinned it.
};

/// Aligned to 256 bytes, or null if there is not enough. It is no `Block` yet.
void* allocate_bytes(std::size_t bytes);
void free_bytes(void* memory);

/// None for ordinary host memory.
std::optional<Block> find_block(const void* address);
std::size_t device_bytes_in_use();

/// Frees in the order of a stream, and does not wait.
void deallocate_async(StreamId stream, void* memory);
/// False if a part of it is known already.
bool pin(void* memory, std::size_t bytes);
void unpin(const Block& block);

/// When cudaMemcpy returns.
enum class CopyReturns : std::uint8_t {
  at_once,
  once_staged,  ///< All earlier work is done, and the source has been read. The destination may not be written yet.
  once_done,
};
CopyReturns when_copy_returns(const void* to, const void* from);

}  // namespace kbudget::detail::gpu::driver
