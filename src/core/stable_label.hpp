#pragma once

#include <string>
#include <string_view>

namespace kbudget::detail {

/// `label` without what changes from run to run or from compiler to compiler. A type name as a compiler spells it
/// becomes "<type>", an address "0x#", and the number in "file.cpp:12" a "#". Applying it twice changes nothing more.
std::string stable_label(std::string_view label);

}  // namespace kbudget::detail
