#pragma once

#include <cstdint>

namespace kbudget::detail {

enum class Access : std::uint8_t { read, write };

}  // namespace kbudget::detail
