#include "kbudget/simulated_gpu/driver.hpp"

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <optional>
#include <set>

#include "simulated_gpu/tracking/kernels.hpp"
#include "simulated_gpu/tracking/observing.hpp"
#include "simulated_gpu/tracking/operations.hpp"

namespace kbudget::detail::gpu::driver {
namespace {

struct Device {
  std::recursive_mutex running;  // held while work runs, so that a fence on another thread waits for it
  std::set<InstanceId> instances{default_instance};
  InstanceId last_instance = default_instance;
};

// Never destroyed, since static Views and instances may outlive it.
Device& device() {
  static auto* const only = new Device;
  return *only;
}

void copy_on(std::optional<InstanceId> instance, void* to, const void* from, std::size_t bytes) {
  const tracking::Unobserved unobserved;
  const std::scoped_lock lock(device().running);
  tracking::copy(instance, ByteRange::at(to, bytes), ByteRange::at(from, bytes));
  if (bytes != 0) std::memmove(to, from, bytes);
}

}  // namespace

void* allocate(const Allocation& allocation) {
  void* memory = nullptr;
  if (posix_memalign(&memory, 256, allocation.bytes) != 0) return nullptr;
  tracking::allocate(
      ByteRange::at(static_cast<char*>(memory) + allocation.header_bytes, allocation.bytes - allocation.header_bytes),
      allocation.header_bytes, allocation.label, allocation.space,
      allocation.kind == MemoryKind::device ? detail::MemoryKind::device : detail::MemoryKind::shared);
  return memory;
}

void deallocate(MemoryKind /*kind*/, void* memory, std::size_t bytes) {
  const tracking::Unobserved unobserved;
  fence_device();
  tracking::deallocate(ByteRange::at(memory, bytes));
  std::free(memory);
}

InstanceId create_instance() {
  constexpr InstanceId largest = (1U << 17U) - 2;  // Kokkos Tools has 17 bits for it, and reserves the last value
  const std::scoped_lock lock(device().running);
  InstanceId& id = device().last_instance;
  do id = (id % largest) + 1;
  while (!device().instances.insert(id).second);
  return id;
}

void destroy_instance(InstanceId instance) {
  const std::scoped_lock lock(device().running);
  device().instances.erase(instance);
}

void begin_kernel(const Kernel& kernel) {
  device().running.lock();
  tracking::begin_kernel(kernel.instance, ByteRange::at(kernel.functor, kernel.functor_bytes));
}

void end_kernel(InstanceId /*instance*/) {
  tracking::end_kernel();
  device().running.unlock();
}

void begin_kernel_thread() { tracking::begin_kernel_thread(); }

void end_kernel_thread() { tracking::end_kernel_thread(); }

Stretch next_stretch(std::int64_t done, std::int64_t size) {
  const auto [length, is_observed] =
      tracking::next_stretch(static_cast<std::uint64_t>(done), static_cast<std::uint64_t>(size));
  return {static_cast<std::int64_t>(length), is_observed};
}

bool is_stretch_observed() { return tracking::thread_mode.kernel_log != nullptr; }

void store_result(InstanceId /*instance*/, void* to, const void* value, std::size_t bytes) {
  tracking::add_result(ByteRange::at(to, bytes));
  std::memcpy(to, value, bytes);
}

void note_result_on_host(InstanceId instance, const void* result, std::size_t bytes) {
  tracking::add_late_result(instance, ByteRange::at(result, bytes));
}

void note_own_memory(const void* memory, std::size_t bytes) { tracking::add_own_memory(ByteRange::at(memory, bytes)); }

void copy(void* to, const void* from, std::size_t bytes) { copy_on(std::nullopt, to, from, bytes); }

void copy_async(InstanceId instance, void* to, const void* from, std::size_t bytes) {
  copy_on(instance, to, from, bytes);
}

void zero_async(InstanceId instance, void* to, std::size_t bytes) {
  const tracking::Unobserved unobserved;
  const std::scoped_lock lock(device().running);
  tracking::fill(instance, ByteRange::at(to, bytes));
  if (bytes != 0) std::memset(to, 0, bytes);
}

void fence_instance(InstanceId instance) {
  const std::scoped_lock lock(device().running);
  tracking::finish_instance(instance);
}

void fence_device() {
  const std::scoped_lock lock(device().running);
  tracking::finish_all_instances();
}

void pair_dual_view(const void* host, const void* device, std::size_t bytes, const unsigned* marks) {
  tracking::pair_dual_view(ByteRange::at(host, bytes), ByteRange::at(device, bytes), marks);
}

}  // namespace kbudget::detail::gpu::driver
