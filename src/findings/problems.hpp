#pragma once

#include "findings/diagnosis.hpp"

// Each of these reports the problems of one sort that a line has. A later one may leave out what an earlier one makes
// beside the point.

namespace kbudget::detail {

void find_hazards(Diagnosis& line);
void find_waste(Diagnosis& line);
void find_unfenced_sends(Diagnosis& line);
void find_open_regions(Diagnosis& line);
void find_fence_problems(Diagnosis& line);
void find_repeated_allocations(Diagnosis& line);
void find_copy_problems(Diagnosis& line);

}  // namespace kbudget::detail
