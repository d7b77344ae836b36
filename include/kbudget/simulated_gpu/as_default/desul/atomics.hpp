// Comes before the header of this name on the include path.
#pragma once
#pragma GCC system_header

#include <kbudget/simulated_gpu/wrapping/announced_atomics.hpp>

#include_next <desul/atomics.hpp>
