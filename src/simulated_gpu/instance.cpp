#include "instance.hpp"

#include "kokkos_internals.hpp"

namespace kbudget::detail::gpu {

// The buffer's own address stands for its memory. An empty one is null, and is never freed, as on CUDA.
void BackendBuffer::reserve(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes_ != 0 && bytes <= bytes_) return;
  release();
  bytes_ = bytes;
  if (Kokkos::Tools::profileLibraryLoaded())
    Kokkos::Tools::allocateData(Kokkos::Tools::make_space_handle(space_name(kind_)), label_,
                                bytes == 0 ? nullptr : this, bytes);
}

void BackendBuffer::release() {
  if (bytes_ != 0 && Kokkos::Tools::profileLibraryLoaded())
    Kokkos::Tools::deallocateData(Kokkos::Tools::make_space_handle(space_name(kind_)), "[unlabeled]", this, bytes_);
  bytes_ = 0;
}

void Instance::open() {
  result.reserve(128);
  flags.reserve(8192);
  partial_results.reserve(65536);
}

void Instance::close() {
  for (BackendBuffer* buffer : {&flags, &partial_results, &result, &functor, &team_scratch}) buffer->release();
}

void reserve_functor_buffer(Instance& instance, std::size_t bytes) {
  constexpr std::size_t constant_memory_bytes = 32768;
  if (bytes >= constant_memory_bytes) instance.functor.reserve(bytes);
}

void reserve_reduction_buffers(Instance& instance, std::size_t value_bytes) {
  const auto whole_grains = [](std::size_t bytes) { return std::max<std::size_t>((bytes + 127) / 128, 1) * 128; };
  // A value for each block. There are as many blocks as a block has threads, whose values must fit in shared memory.
  std::size_t blocks = 256;
  while (blocks > 1 && (blocks + 2) * value_bytes > shared_bytes_per_team) blocks /= 2;
  instance.partial_results.reserve(whole_grains(value_bytes * blocks));
  instance.result.reserve(whole_grains(value_bytes));
}

void reserve_team_scratch(Instance& instance, std::size_t bytes) { instance.team_scratch.reserve(bytes); }

}  // namespace kbudget::detail::gpu
