#pragma once

// Everything that needs only Kokkos.

#include "kbudget/budget.hpp"
#include "kbudget/budget_file.hpp"
#include "kbudget/check.hpp"
#include "kbudget/counter.hpp"
#include "kbudget/counts.hpp"
#include "kbudget/error.hpp"
#include "kbudget/report.hpp"
#include "kbudget/selector.hpp"
#include "kbudget/source_lines.hpp"
#include "kbudget/timing.hpp"
#include "kbudget/trap.hpp"
#include "kbudget/version.hpp"
