#include "sanitizer/shadow/view_shape.hpp"

#include <algorithm>
#include <numeric>

namespace kbudget::detail {

std::string describe_indices(const std::vector<std::int64_t>& indices) {
  std::string text;
  for (const std::int64_t index : indices) text += (text.empty() ? "" : ", ") + std::to_string(index);
  return "(" + text + ")";
}

std::string describe_extents(const std::vector<std::int64_t>& extents) {
  return extents.size() == 1 ? "its extent is " + std::to_string(extents[0])
                             : "its extents are " + describe_indices(extents);
}

std::string describe_element(const ViewShape* shape, std::int64_t offset_bytes) {
  std::string by_byte = " at byte " + std::to_string(offset_bytes);
  if (shape == nullptr || shape->strides.size() != shape->extents.size()) return by_byte;
  const auto element_bytes = static_cast<std::int64_t>(shape->element_bytes);
  std::int64_t rest = (offset_bytes - (offset_bytes < 0 ? element_bytes - 1 : 0)) / element_bytes;
  std::vector<std::size_t> axes(shape->extents.size());
  std::iota(axes.begin(), axes.end(), 0);
  // Of two with one stride, only one has an extent above 1.
  const auto step = [&](std::size_t axis) { return std::pair(shape->strides[axis], shape->extents[axis]); };
  std::sort(axes.begin(), axes.end(), [&](std::size_t a, std::size_t b) { return step(a) > step(b); });
  std::vector<std::int64_t> indices(axes.size());
  for (const std::size_t axis : axes) {
    if (shape->strides[axis] <= 0) continue;
    indices[axis] = rest / shape->strides[axis];
    rest %= shape->strides[axis];
  }
  return rest == 0 ? describe_indices(indices) : by_byte;
}

}  // namespace kbudget::detail
