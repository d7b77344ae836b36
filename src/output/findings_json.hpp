#pragma once

#include "findings/finding.hpp"
#include "reports/json_values.hpp"

namespace kbudget::detail {

Json finding_to_json(const Finding& finding, const LineIndex& index);

}  // namespace kbudget::detail
