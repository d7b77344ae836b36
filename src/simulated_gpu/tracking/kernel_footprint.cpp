#include "simulated_gpu/tracking/kernel_footprint.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cstring>

namespace kbudget::detail {
namespace {

Address word_at(Address address) {
  Address word = 0;
  std::memcpy(&word, ByteRange{address, address}.data(), sizeof(word));
  return word;
}

/// 0 if nothing can be read there.
Address word_if_readable(Address address) {
  Address word = 0;
  const iovec to{&word, sizeof(word)};
  const iovec from{const_cast<void*>(ByteRange{address, address}.data()), sizeof(word)};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof(word) ? word : 0;
}

// Each View points to Kokkos' record of its allocation, with a flag in the lowest bit, and copying it reads that
// pointer. The record's second word points to the allocation's header, whose first points back.
bool is_allocation_record(Address word) {
  const Address record = word & ~Address{1};
  return word_if_readable(word_if_readable(record + sizeof(Address))) == record;
}

/// Visits what may be pointers in a functor, and where they are.
template <class Visit>
void for_each_word(ByteRange functor, const Visit& visit) {
  constexpr Address size = sizeof(Address);
  for (Address at = (functor.begin + size - 1) / size * size; at + size <= functor.end; at += size) {
    if (const Address word = word_at(at); word >= 4096 && (word >> 56U) == 0) visit(word, ByteRange{at, at + size});
  }
}

ByteSet gpu_allocations_in(const ByteSet& bytes, const Allocations& allocations) {
  ByteSet found;
  allocations.for_each_in(bytes, [&](const Allocations::Entry& entry) {
    if (entry.value.kind != MemoryKind::host) found.add(entry.range);
  });
  return found;
}

ByteSet gpu_allocations_held(ByteRange functor, const Allocations& allocations) {
  ByteSet pointed;
  for_each_word(functor, [&](Address word, ByteRange /*place*/) { pointed.add(ByteRange{word, word + 1}); });
  return gpu_allocations_in(pointed, allocations);
}

ByteSet host_memory_in_reach(const ObservedLaunch& launch, const ByteSet& touched, const Allocations& allocations) {
  ByteSet reach;
  allocations.for_each_in(touched, [&](const Allocations::Entry& entry) {
    if (entry.value.kind == MemoryKind::host) reach.add(entry.range);
  });
  // The size of an object is unknown, and other memory that a kernel may touch lies beyond it.
  constexpr Address object_bytes = 4096;
  for_each_word(launch.functor, [&](Address word, ByteRange place) {
    if (!launch.accesses.reads.contains(place) || !touched.overlaps({word, word + object_bytes})) return;
    if (allocations.find(word) != nullptr || is_allocation_record(word)) return;
    reach.add(ByteRange{word, word + object_bytes}.within(allocations.uniform_around(word)));
  });
  reach.remove(launch.own_memory);
  reach.remove(launch.functor);
  return reach;
}

// Kernels take turns at a random pool's state, and at whatever they guard with a UniqueToken.
ByteSet guarded_by_locks(const ByteSet& used, const Allocations& allocations) {
  ByteSet guarded;
  allocations.for_each_in(used, [&](const Allocations::Entry& entry) {
    if (entry.value.label.rfind("Kokkos::Random_", 0) == 0) guarded.add(entry.range);
    if (entry.value.label.rfind("Kokkos::UniqueToken", 0) == 0) guarded = used;
  });
  return guarded;
}

// What a kernel holds and does not read is for its results. A few words may be so even if it reads them first.
ByteSet possible_results(const ByteSet& held, const ByteSet& reads, const Allocations& allocations) {
  constexpr std::size_t few_words_bytes = 64;
  ByteSet results;
  allocations.for_each_in(held, [&](const Allocations::Entry& entry) {
    if (entry.range.size() <= few_words_bytes || !reads.overlaps(entry.range)) results.add(entry.range);
  });
  return results;
}

}  // namespace

KernelFootprint footprint_of(const ObservedLaunch& launch, const Allocations& allocations,
                             bool& follows_stored_pointers) {
  ByteSet touched = launch.accesses.reads;
  touched.add(launch.accesses.writes);
  const ByteSet used = gpu_allocations_in(touched, allocations);
  const ByteSet held = gpu_allocations_held(launch.functor, allocations);
  follows_stored_pointers |= !(used.within(held) == used);

  KernelFootprint result;
  result.host_memory = host_memory_in_reach(launch, touched, allocations).within(touched);
  ByteSet memory = used;
  memory.add(result.host_memory);
  Footprint& footprint = result.footprint;
  footprint.reads = launch.accesses.reads.within(memory);
  footprint.writes = launch.accesses.writes.within(memory);
  footprint.atomics = launch.accesses.atomics.within(memory);
  footprint.atomics.add(guarded_by_locks(used, allocations).within(touched));
  footprint.possible_results = possible_results(held, footprint.reads, allocations);
  if (!launch.is_complete) {
    footprint.possible_reads =
        follows_stored_pointers ? gpu_allocations_in(ByteRange::everything(), allocations) : held;
    footprint.possible_writes =
        launch.has_observed_iterations ? gpu_allocations_in(footprint.writes, allocations) : footprint.possible_reads;
  }
  return result;
}

}  // namespace kbudget::detail
