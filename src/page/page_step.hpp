#pragma once

#include <vector>

#include "findings/finding.hpp"
#include "page/page_run.hpp"

namespace kbudget::detail {

/// The run's typical step: its lanes, its events, and the hazards between them.
PageJson step_to_page(const LineIndex& index, const std::vector<Finding>& findings, PageNumbers& numbers);

}  // namespace kbudget::detail
