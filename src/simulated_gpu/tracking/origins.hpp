#pragma once

#include <string>

#include "simulated_gpu/tracking/use.hpp"

namespace kbudget::detail::tracking {

/// The calling code as an origin. Its stack begins at the return address `caller`, if that is given.
SharedOrigin origin_here(UseKind kind, std::string label, const void* caller = nullptr);

}  // namespace kbudget::detail::tracking
