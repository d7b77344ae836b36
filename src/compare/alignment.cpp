#include "compare/alignment.hpp"

#include <algorithm>

namespace kbudget::detail {

std::vector<Partners> align(std::size_t old_size, std::size_t new_size,
                            const std::function<int(std::size_t, std::size_t)>& likeness) {
  // The greatest sum for the elements from each two places on.
  std::vector<std::vector<int>> best(old_size + 1, std::vector<int>(new_size + 1));
  for (std::size_t i = old_size; i-- > 0;) {
    for (std::size_t j = new_size; j-- > 0;) {
      best[i][j] = std::max({best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(i, j)});
    }
  }
  std::vector<Partners> partners;
  for (std::size_t i = 0, j = 0; i < old_size || j < new_size;) {
    const int like = i < old_size && j < new_size ? likeness(i, j) : 0;
    if (like > 0 && best[i][j] == best[i + 1][j + 1] + like) {
      partners.emplace_back(i++, j++);
    } else if (j == new_size || (i < old_size && best[i][j] == best[i + 1][j])) {
      partners.emplace_back(i++, std::nullopt);
    } else {
      partners.emplace_back(std::nullopt, j++);
    }
  }
  return partners;
}

}  // namespace kbudget::detail
