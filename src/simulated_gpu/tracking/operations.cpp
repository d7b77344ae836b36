#include "simulated_gpu/tracking/operations.hpp"

#include "model/kokkos_names.hpp"
#include "simulated_gpu/tracking/origins.hpp"
#include "simulated_gpu/tracking/page_probe.hpp"
#include "simulated_gpu/tracking/process_tracker.hpp"
#include "simulated_gpu/tracking/settings.hpp"

namespace kbudget::detail::tracking {
namespace {

// Kokkos keeps a View's label before its data, and copies it there from the stack with no fence.
bool is_header(ByteRange range, const Allocations& allocations) {
  const auto* const data = allocations.find(range.end);
  return data != nullptr && data->value.kind != MemoryKind::host && data->range.begin == range.end &&
         data->value.header_bytes == range.size();
}

}  // namespace

void allocate(ByteRange data, std::size_t header_bytes, const char* label, const char* space, MemoryKind kind) {
  if (!is_on()) return;
  LockedTracker locked;
  locked.watch(data);
  locked.change().allocate(data, {label, space, kind, header_bytes});
}

std::size_t page_size_to_allocate(std::size_t bytes) {
  if (!is_on() || bytes <= view_header_bytes) return 0;
  constexpr std::size_t most_padding = std::size_t{16} << 20U;
  const std::size_t page = page_probe::page_bytes();
  return LockedTracker().peek().allocations().size() * page < most_padding && bytes < SIZE_MAX / 2 ? page : 0;
}

void observe_aligned_allocation(ByteRange block, bool has_own_pages) {
  if (!is_on() || block.size() <= view_header_bytes) return;
  LockedTracker locked;
  locked.watch_for_free(block);
  locked.change().allocate({block.begin + view_header_bytes, block.end},
                           {"", "Host", MemoryKind::host, view_header_bytes, has_own_pages});
}

void deallocate(ByteRange range) {
  if (is_on()) LockedTracker().change().free(range);
}

void copy(std::optional<std::uint32_t> instance, ByteRange to, ByteRange from) {
  if (!is_on() || to.empty()) return;
  LockedTracker locked;
  if (is_header(to, locked.peek().allocations()) || is_header(from, locked.peek().allocations())) return;
  locked.watch(to);
  locked.watch(from);
  locked.change_before(to).copy(instance ? Queue{Queue::Kind::instance, *instance} : Queue{},
                                origin_here(UseKind::copy, ""), to, from);
}

void fill(std::uint32_t instance, ByteRange to) {
  if (!is_on() || to.empty()) return;
  LockedTracker locked;
  locked.watch(to);
  locked.change().use({Queue::Kind::instance, instance}, origin_here(UseKind::fill, ""), {{}, to});
}

void finish_instance(std::uint32_t instance) {
  if (is_on()) LockedTracker().change().finish({Queue::Kind::instance, instance});
}

void finish_all_instances() {
  if (is_on()) LockedTracker().change().finish_all_instances();
}

void pair_dual_view(ByteRange host, ByteRange device, const unsigned* marks) {
  if (!is_on() || thread_mode.is_ignored) return;
  LockedTracker locked;
  if (locked.peek().knows_dual_view(host, device, marks)) return;
  locked.watch(host);
  if (marks != nullptr) locked.watch_for_free(ByteRange::at(marks, sizeof(unsigned)));
  locked.change().pair_dual_view(host, device, marks);
}

}  // namespace kbudget::detail::tracking
