#pragma once

#include <cstdint>
#include <string>

#include "check/note.hpp"

namespace kbudget::detail {

/// One printable line, with no end. `ranks` is how many the run had.
std::string describe(const Note& note, std::int64_t ranks);

}  // namespace kbudget::detail
