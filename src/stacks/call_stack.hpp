#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "stacks/hazard_example.hpp"
#include "util/fields.hpp"
#include "util/shared_value.hpp"

namespace kbudget::detail {

/// How much of a stack is kept. Without optimization, Kokkos alone puts more than 30 frames above the user's line.
constexpr std::size_t most_frames = 96;

/// A program or shared library as one process had it mapped. The program comes first in a list of them.
struct Module {
  std::string path;
  std::uint64_t base = 0;  ///< Added to the addresses in the file.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::int64_t modified_ns = 0;  ///< Tells a file that was rebuilt since.

  static constexpr auto fields() {
    return std::tuple(Field{"path", &Module::path}, Field{"base", &Module::base}, Field{"begin", &Module::begin},
                      Field{"end", &Module::end}, Field{"modified_unix_ns", &Module::modified_ns});
  }
};

struct CallStack {
  explicit CallStack(std::vector<std::uint64_t> return_addresses,
                     std::shared_ptr<const std::vector<Module>> mapped = nullptr);

  std::vector<std::uint64_t> addresses;                ///< Return addresses, innermost first.
  std::shared_ptr<const std::vector<Module>> modules;  ///< Null for this process.
  std::uint64_t key = 0;  ///< The same for the same calls, wherever each rank had its modules mapped.
};

/// A stack, and how many events had it.
struct Site {
  std::shared_ptr<const CallStack> stack;
  std::int64_t hits = 0;
  SharedValue<HazardExample> example{};

  [[nodiscard]] HazardExample example_or_none() const { return example ? *example : HazardExample(); }
  /// Keeps the first that has anything to tell.
  void offer(const HazardExample& given) {
    if (!example && !(given == HazardExample())) example = SharedValue(given);
  }
};

/// Empty where the C library cannot walk the stack.
std::vector<std::uint64_t> capture_addresses();
std::vector<Module> loaded_modules();
/// False for all addresses unless glibc is loaded as a shared library.
bool is_in_c_library(std::uint64_t address);
/// 0 if the file is missing.
std::int64_t modification_time_ns(const std::string& path);
/// `symbol` itself if it is not a mangled name.
std::string demangle(const std::string& symbol);

}  // namespace kbudget::detail
