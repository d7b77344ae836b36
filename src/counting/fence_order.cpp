#include "counting/fence_order.hpp"

#include "model/kokkos_names.hpp"

namespace kbudget::detail {

FenceOrder::Lane& FenceOrder::lane(std::uint32_t backend, std::uint32_t instance) {
  const std::uint32_t id = (backend << 24U) | instance;
  const std::scoped_lock lock(mutex_);
  for (Lane& known : lanes_) {
    if (known.id == id) return known;
  }
  Lane& added = lanes_.emplace_back();
  added.id = id;
  added.is_on_device = !is_host_backend(backend_names()[backend]);
  added.covered_by = get(unknown_.covered_by);
  added.next = following(unknown_);
  unknown_.next = &added;
  return added;
}

const Node* FenceOrder::in_flight() const {
  for (const Lane* it = &unknown_; it != nullptr; it = following(*it)) {
    if (const Node* launch = get(it->in_flight)) return launch;
  }
  return get(device_copy_);
}

void FenceOrder::forget() {
  all_covered_by_ = nullptr;
  device_copy_ = nullptr;
  for (Lane* it = &unknown_; it != nullptr; it = following(*it)) {
    it->in_flight = nullptr;
    it->covered_by = nullptr;
  }
}

}  // namespace kbudget::detail
