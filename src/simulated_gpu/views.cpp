// What the backend's headers tell of Views.
#include <cstdarg>
#include <utility>

#include "kbudget/simulated_gpu/driver.hpp"
#include "sanitizer/instrumentation/host_accesses.hpp"
#include "sanitizer/instrumentation/kernel_accesses.hpp"
#include "sanitizer/instrumentation/thread_state.hpp"
#include "sanitizer/operations.hpp"
#include "sanitizer/settings.hpp"

namespace kbudget::detail::gpu::driver {

void pair_dual_view(const void* host, const void* device, std::size_t bytes, const unsigned* marks) {
  sanitizer::pair_dual_view(ByteRange::at(host, bytes), ByteRange::at(device, bytes), marks);
}

void clear_sync_state(const void* side) { sanitizer::give_up_changes(reinterpret_cast<Address>(side)); }

void describe_view(const NewView& view) {
  if (view.span == 0 || sanitizer::thread_state.skips_all() || is_in_kernel()) return;
  const sanitizer::Unobserved unobserved;
  ViewShape shape{view.element_bytes, view.has_numbers, {view.extents, view.extents + view.rank}};
  if (view.strides != nullptr) shape.strides.assign(view.strides, view.strides + view.rank);
  sanitizer::describe_view(ByteRange::at(view.data, view.span * view.element_bytes), std::move(shape));
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): an array would need hooked stores at each access through a View
int note_bad_index(const volatile void* data, std::ptrdiff_t offset_bytes, std::size_t element_bytes, int rank,
                   ...) noexcept {
  if (sanitizer::thread_state.skips_all() || !sanitizer::is_on()) return 0;
  const sanitizer::Unobserved unobserved;
  const auto view = reinterpret_cast<Address>(data);
  const Address element = view + static_cast<Address>(offset_bytes);
  BadIndex bad{view, {element, element + element_bytes}, {}, {}};
  std::va_list rest;
  va_start(rest, rank);
  for (int axis = 0; axis < rank; ++axis) {
    bad.indices.push_back(va_arg(rest, std::int64_t));
    bad.extents.push_back(va_arg(rest, std::int64_t));
  }
  va_end(rest);
  (sanitizer::thread_state.kernel != nullptr ? sanitizer::observe_kernel_index
                                             : sanitizer::observe_host_index)(std::move(bad));
  return 0;
}

}  // namespace kbudget::detail::gpu::driver
