#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "stacks/symbols.hpp"

namespace kbudget::detail {

/// Asks binutils' `addr2line` about one file, in a process that ends with this object.
///
/// libbacktrace loses the code that follows an inline function of which several object files had a copy. In a build
/// without optimization that is up to a fifth of all functions.
class Addr2line {
 public:
  explicit Addr2line(const std::string& path);
  Addr2line(const Addr2line&) = delete;
  Addr2line& operator=(const Addr2line&) = delete;
  ~Addr2line();

  /// Innermost first, with mangled names. None if there is no line for this address in the file, or no such program.
  const std::vector<Frame>& frames_at(std::uint64_t address);

 private:
  std::string read_line();

  std::FILE* socket_ = nullptr;
  int child_ = 0;
  std::map<std::uint64_t, std::vector<Frame>> known_;
};

}  // namespace kbudget::detail
