#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stacks/call_stack.hpp"

namespace kbudget::detail {

/// One function on a stack. What is unknown is empty or 0.
struct Frame {
  std::string function;  ///< With its namespaces, but without types.
  std::string file;
  int line = 0;
  std::string read_error;    ///< Why there is no file, if debug information was there but could not be read.
  bool is_operator = false;  ///< As a lambda is. Whether `function` is then the one around it depends on the build.
};

/// Whether this build can read debug information.
bool can_read_lines();

/// The functions at a return address, innermost first: those inlined, then the one that holds them. Never empty.
/// The first look at a module is slow. `is_loaded` says that the address is of this process.
std::vector<Frame> frames_at(const Module& module, std::uint64_t address, bool is_loaded);

/// "ns::f" for "void ns::f<int>(char) const". A symbol that could not be demangled gives its first scopes.
std::string bare_function_name(std::string demangled);

}  // namespace kbudget::detail
