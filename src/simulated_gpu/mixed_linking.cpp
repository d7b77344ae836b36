#include "mixed_linking.hpp"

#include <link.h>

#include <vector>

#include "stacks/call_stack.hpp"
#include "stacks/elf_file.hpp"

namespace kbudget::detail::gpu {
namespace {

// Whether mangled template arguments start with pointers to, or arrays of, one plain type, and then an empty pack.
bool has_only_a_data_type(std::string_view arguments) {
  arguments.remove_prefix(std::min(arguments.find_first_not_of("PKA0123456789_"), arguments.size()));
  return !arguments.empty() && arguments[0] >= 'a' && arguments[0] <= 'z' && arguments.substr(1, 2) == "JE";
}

// Whether a View or policy names no space. `before` and `arguments` are the parts of the symbol around its name.
bool names_no_space(std::string_view before, std::string_view arguments) {
  // `View<T, P...>` in a function template, whose own arguments come first. Optimized code may keep only these.
  constexpr std::string_view generic = "T_JDpT0_EE";
  if (arguments.substr(0, generic.size()) == generic) {
    const std::size_t own = before.find('I');
    return own != std::string_view::npos && has_only_a_data_type(before.substr(own + 1));
  }
  return arguments.substr(0, 3) == "JEE" || has_only_a_data_type(arguments);
}

// The program, and the libraries that it has loaded.
std::vector<std::string> loaded_files() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(file->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

}  // namespace

// With the tag, these names have "B<length><tag>" before the "I" that opens their arguments.
std::string_view foreign_symbol(std::string_view symbols) {
  for (const std::string_view start : {"4ViewI", "11RangePolicyI"}) {
    for (std::size_t at = symbols.find(start); at != std::string_view::npos; at = symbols.find(start, at + 1)) {
      const std::size_t begin = symbols.rfind('\0', at) + 1;
      const std::string_view before = symbols.substr(begin, at - begin);
      if (before.find("6Kokkos") != std::string_view::npos && names_no_space(before, symbols.substr(at + start.size())))
        return symbols.substr(begin, symbols.find('\0', at) - begin);
    }
  }
  return {};
}

std::string explain_mixed_linking() {
  for (const std::string& path : loaded_files()) {
    const std::string names = ElfFile(path).names();
    const std::string symbol(foreign_symbol(names));
    if (symbol.empty()) continue;
    return "kbudget: this program mixes code that was built with and without the simulated GPU.\n" +
           (path.empty() ? "An object file or static library in it" : path) + " was built without, and has\n  " +
           demangle(symbol).substr(0, 300) +
           "\nThe two parts disagree on the default execution and memory space, so the result is undefined, and that "
           "part's\ntransfers would not be counted. Build all that uses Kokkos with the simulated GPU; for an "
           "installed "
           "Trilinos use\nkbudget::tpetra_node instead. If that part never runs, set KBUDGET_ALLOW_MIXED_LINKING=1.\n";
  }
  return "";
}

}  // namespace kbudget::detail::gpu
