// Finds code in this process that was compiled for another default execution space than the simulated GPU.
#pragma once

#include <string>
#include <string_view>

namespace kbudget::detail::gpu {

/// A mangled name in `symbols` that uses a View or RangePolicy of the default space and lacks the simulated GPU's tag,
/// or an empty text. `symbols` is an ELF string table.
std::string_view foreign_symbol(std::string_view symbols);

/// Explains the first loaded file that has such a name, or returns an empty text.
std::string explain_mixed_linking();

}  // namespace kbudget::detail::gpu
