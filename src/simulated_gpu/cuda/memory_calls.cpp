// CUDA's allocations, copies and fills. Kokkos Tools gets an event for each, so that budgets count them.
#include "model/kokkos_names.hpp"
#include "simulated_gpu/cuda/errors.hpp"
#include "simulated_gpu/memory.hpp"
#include "simulated_gpu/streams.hpp"
#include "simulated_gpu/tools.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

cudaError_t allocate_as(MemoryKind kind, const char* label, void** memory, std::size_t bytes) {
  if (memory == nullptr) return fail(cudaErrorInvalidValue);
  *memory = bytes == 0 ? nullptr : allocate(kind, label, bytes, 0);
  if (*memory != nullptr) tools().allocate({space_name(kind), label, *memory}, bytes);
  return *memory != nullptr || bytes == 0 ? cudaSuccess : fail(cudaErrorMemoryAllocation);
}

template <class Free>
cudaError_t free_with(void* memory, bool is_pinned, const Free& free) {
  if (memory == nullptr) return cudaSuccess;
  const std::optional<Block> block = find_block(memory);
  if (!block || block->range.data() != memory || block->is_registered ||
      (block->kind == MemoryKind::pinned) != is_pinned) {
    return fail(cudaErrorInvalidValue);
  }
  tools().deallocate({space_name(block->kind), block->label.c_str(), memory}, block->range.size());
  free(memory);
  return cudaSuccess;
}

/// One end of a copy or fill.
struct Operand {
  const void* address;
  std::optional<Block> block = find_block(address);

  /// Ordinary host memory will not do where the call names the device.
  [[nodiscard]] bool is_valid(std::size_t bytes, bool is_named_device) const {
    return block ? block->range.contains(ByteRange::at(address, bytes)) : address != nullptr && !is_named_device;
  }
  [[nodiscard]] Tools::Memory for_tools() const {
    if (!block) return {"Host", "host memory", address};
    return {space_name(block->kind), block->label.c_str(), address};
  }
};

template <class Copy>
cudaError_t copy_with(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, const Copy& copy) {
  if (kind > cudaMemcpyDefault) return fail(cudaErrorInvalidMemcpyDirection);
  if (bytes == 0) return cudaSuccess;
  const Operand target{to};
  const Operand source{from};
  if (!target.is_valid(bytes, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice) ||
      !source.is_valid(bytes, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice)) {
    return fail(cudaErrorInvalidValue);
  }
  tools().begin_copy(target.for_tools(), source.for_tools(), bytes);
  copy();
  tools().end_copy();
  return cudaSuccess;
}

cudaError_t check_managed(const void* memory, std::size_t bytes, int device) {
  if (device != 0 && device != cudaCpuDeviceId) return fail(cudaErrorInvalidDevice);
  const Operand operand{memory};
  const bool is_managed = operand.block && operand.block->kind == MemoryKind::shared && operand.is_valid(bytes, true);
  return is_managed ? cudaSuccess : fail(cudaErrorInvalidValue);
}

}  // namespace
}  // namespace kbudget::detail::gpu::driver

namespace driver = kbudget::detail::gpu::driver;
using kbudget::detail::gpu::answer;
using kbudget::detail::gpu::fail;
using kbudget::detail::gpu::with_stream_id;

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return driver::allocate_as(driver::MemoryKind::device, kbudget::detail::cuda_allocation, memory, bytes);
}

cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t stream) {
  return with_stream_id(stream, [&](driver::StreamId /*id*/) {
    driver::note_unreported_work();
    return cudaMalloc(memory, bytes);
  });
}

cudaError_t cudaMallocManaged(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return driver::allocate_as(driver::MemoryKind::shared, "cudaMallocManaged", memory, bytes);
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return driver::allocate_as(driver::MemoryKind::pinned, "cudaMallocHost", memory, bytes);
}

cudaError_t cudaFree(void* memory) { return driver::free_with(memory, /*is_pinned=*/false, driver::deallocate); }

cudaError_t cudaFreeHost(void* memory) { return driver::free_with(memory, /*is_pinned=*/true, driver::deallocate); }

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  return with_stream_id(stream, [&](driver::StreamId id) {
    return driver::free_with(memory, /*is_pinned=*/false, [&](void* same) { driver::deallocate_async(id, same); });
  });
}

cudaError_t cudaHostRegister(void* memory, std::size_t bytes, unsigned /*flags*/) {
  if (memory == nullptr || bytes == 0) return fail(cudaErrorInvalidValue);
  return driver::pin(memory, bytes) ? cudaSuccess : fail(cudaErrorHostMemoryAlreadyRegistered);
}

cudaError_t cudaHostUnregister(void* memory) {
  const std::optional<driver::Block> block = driver::find_block(memory);
  if (!block || !block->is_registered || block->range.data() != memory) return fail(cudaErrorHostMemoryNotRegistered);
  driver::unpin(*block);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  const std::optional<driver::Block> block = driver::find_block(on_host);
  return block && block->kind == driver::MemoryKind::pinned ? answer(on_device, on_host) : fail(cudaErrorInvalidValue);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
  void* const same = const_cast<void*>(memory);
  const std::optional<driver::Block> block = driver::find_block(memory);
  if (!block) return answer(attributes, cudaPointerAttributes{cudaMemoryTypeUnregistered, -2, nullptr, same});
  if (block->kind == driver::MemoryKind::device)
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeDevice, 0, same, nullptr});
  const cudaMemoryType type = block->kind == driver::MemoryKind::shared ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
  return answer(attributes, cudaPointerAttributes{type, 0, same, same});
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return driver::copy_with(to, from, bytes, kind, [&] {
    if (driver::when_copy_returns(to, from) != driver::CopyReturns::at_once)
      driver::fence(driver::legacy_stream, "Kokkos::SimulatedGPU: cudaMemcpy waits for the device");
    driver::copy(to, from, bytes);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return with_stream_id(stream, [&](driver::StreamId id) {
    return driver::copy_with(to, from, bytes, kind, [&] { driver::copy_async(id, to, from, bytes); });
  });
}

cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream) {
  return with_stream_id(stream, [&](driver::StreamId id) {
    if (bytes == 0) return cudaSuccess;
    const driver::Operand target{to};
    if (!target.is_valid(bytes, true)) return fail(cudaErrorInvalidValue);
    driver::tools().begin_copy(target.for_tools(), {"Host", "(none)", &byte}, bytes);  // as Kokkos tells of a fill
    driver::fill_async(id, to, byte, bytes);
    driver::tools().end_copy();
    return cudaSuccess;
  });
}

cudaError_t cudaMemset(void* to, int byte, std::size_t bytes) {
  const cudaError_t error = cudaMemsetAsync(to, byte, bytes, nullptr);
  const std::optional<driver::Block> block = driver::find_block(to);
  if (error == cudaSuccess && block && block->kind == driver::MemoryKind::pinned)
    driver::fence(driver::legacy_stream, "Kokkos::SimulatedGPU: cudaMemset waits for the device");
  return error;
}

cudaError_t cudaMemAdvise(const void* memory, std::size_t bytes, cudaMemoryAdvise /*advice*/, int device) {
  return driver::check_managed(memory, bytes, device);
}

cudaError_t cudaMemPrefetchAsync(const void* memory, std::size_t bytes, int device, cudaStream_t stream) {
  return with_stream_id(stream, [&](driver::StreamId /*id*/) {
    driver::note_unreported_work();
    return driver::check_managed(memory, bytes, device);
  });
}
