#pragma once

#include <string>

namespace kbudget {

/// Blames the callers of a library instead of lines inside it, from now on and in the whole process. `library` is its
/// outermost namespace, a folder in the path of its sources, or the start of its source or library file names.
/// `KBUDGET_LOOK_PAST` holds more names, separated by commas.
void look_past(const std::string& library);

}  // namespace kbudget
