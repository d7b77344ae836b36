#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace kbudget::detail {

/// A place in the old list and one in the new. One of them is missing for an element with no partner.
using Partners = std::pair<std::optional<std::size_t>, std::optional<std::size_t>>;

/// Pairs the elements of two lists without changing their order, so that the sum of `likeness` is greatest. Elements
/// whose likeness is 0 are never paired. It takes a time proportional to the product of the sizes.
std::vector<Partners> align(std::size_t old_size, std::size_t new_size,
                            const std::function<int(std::size_t, std::size_t)>& likeness);

}  // namespace kbudget::detail
