#include "simulated_gpu/scratch.hpp"

#include <new>
#include <utility>

#include "simulated_gpu/memory.hpp"

namespace kbudget::detail::gpu::driver {

Scratch::~Scratch() { free_bytes(memory_); }

ByteRange Scratch::reserve(std::size_t bytes) {
  if (bytes > bytes_) {
    free_bytes(std::exchange(memory_, nullptr));
    bytes_ = 0;
    memory_ = allocate_bytes(bytes);
    if (memory_ == nullptr) throw std::bad_alloc();
    bytes_ = bytes;
  }
  return ByteRange::at(memory_, bytes);
}

}  // namespace kbudget::detail::gpu::driver
