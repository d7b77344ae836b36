#pragma once

#include <link.h>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

namespace kbudget::detail {

/// The symbols of a program or library of this process. One that cannot be read has none.
class ElfFile {
 public:
  /// An empty `path` is the program's, as the dynamic loader has it.
  explicit ElfFile(const std::string& path);

  /// All its string tables, in which each name ends with a 0.
  std::string names();
  void for_each_variable(const std::function<void(std::uintptr_t begin, std::size_t bytes, const char* symbol)>& visit);

 private:
  template <class Element>
  std::vector<Element> read(std::uint64_t offset, std::size_t bytes);

  std::ifstream file_;
  std::vector<ElfW(Shdr)> sections_;
};

}  // namespace kbudget::detail
