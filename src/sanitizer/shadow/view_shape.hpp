#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kbudget::detail {

/// How the View that made an allocation lies in it.
struct ViewShape {
  std::size_t element_bytes = 1;
  bool has_numbers = false;  ///< Its elements are no structs, so it has no padding.
  std::vector<std::int64_t> extents{};
  std::vector<std::int64_t> strides{};  ///< In elements. Empty if the layout has none.
};

/// "(3, 4)"
std::string describe_indices(const std::vector<std::int64_t>& indices);
/// "its extent is 100", or "its extents are (10, 20)"
std::string describe_extents(const std::vector<std::int64_t>& extents);
/// As in `HazardExample`. The offset may lie outside the View, and `shape` may be null.
std::string describe_element(const ViewShape* shape, std::int64_t offset_bytes);

}  // namespace kbudget::detail
