#include "simulated_gpu/instance.hpp"

#include <algorithm>

#include "simulated_gpu/streams.hpp"
#include "simulated_gpu/tools.hpp"

namespace kbudget::detail::gpu::driver {

// The buffer's own address stands for its memory. An empty one is null, and is never freed, as on CUDA.
void BackendBuffer::reserve(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes_ != 0 && bytes <= bytes_) return;
  release();
  bytes_ = bytes;
  tools().allocate({space_name(kind_), label_, bytes == 0 ? nullptr : this}, bytes);
}

void BackendBuffer::release() {
  if (bytes_ != 0) tools().deallocate({space_name(kind_), "[unlabeled]", this}, bytes_);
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

// Never destroyed, since static instances may outlive it.
Instance& default_instance() {
  static auto* const only = new Instance(kokkos_stream, find_stream(kokkos_stream), false);
  return *only;
}

Instance* create_instance() { return create_instance(create_stream(true, 0), true); }

Instance* create_instance(CUstream_st* stream, bool owns) {
  const StreamId id = stream_id(stream);
  if (id == no_stream) return nullptr;
  auto* const made = new Instance(id, stream, owns);
  made->open();
  return made;
}

void destroy_instance(Instance* instance) {
  instance->close();
  if (instance->owns_stream) destroy_stream(instance->stream);
  delete instance;
}

StreamId stream_id(const Instance& instance) noexcept { return instance.stream; }

CUstream_st* stream_handle(const Instance& instance) noexcept { return instance.handle; }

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

}  // namespace kbudget::detail::gpu::driver
