#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace kbudget::detail {

/// A program or shared library as one process had it mapped. The program comes first in a list of them.
struct Module {
  std::string path;
  std::uint64_t base = 0;  ///< Added to the addresses in the file.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::int64_t modified_ns = 0;  ///< Tells a file that was rebuilt since.
};

struct CallStack {
  std::vector<std::uint64_t> addresses;                ///< Return addresses, innermost first.
  std::shared_ptr<const std::vector<Module>> modules;  ///< Null for this process.
};

/// Empty where the C library cannot walk the stack.
std::vector<std::uint64_t> capture_addresses();
std::vector<Module> loaded_modules();
/// 0 if the file is missing.
std::int64_t modification_time_ns(const std::string& path);
/// `symbol` itself if it is not a mangled name.
std::string demangle(const std::string& symbol);

}  // namespace kbudget::detail
