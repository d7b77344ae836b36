#include "stacks/elf_file.hpp"

namespace kbudget::detail {

template <class Element>
std::vector<Element> ElfFile::read(std::uint64_t offset, std::size_t bytes) {
  std::vector<Element> elements(bytes / sizeof(Element));
  file_.seekg(static_cast<std::streamoff>(offset))
      .read(reinterpret_cast<char*>(elements.data()), static_cast<std::streamsize>(elements.size() * sizeof(Element)));
  return elements;
}

ElfFile::ElfFile(const std::string& path) : file_(path.empty() ? "/proc/self/exe" : path, std::ios::binary) {
  const ElfW(Ehdr) header = read<ElfW(Ehdr)>(0, sizeof(header))[0];
  sections_ = read<ElfW(Shdr)>(header.e_shoff, header.e_shnum * sizeof(ElfW(Shdr)));
}

std::string ElfFile::names() {
  std::string all;
  for (const auto& section : sections_) {
    if (section.sh_type != SHT_STRTAB) continue;
    const std::vector<char> table = read<char>(section.sh_offset, section.sh_size);
    all.append(table.data(), table.size());
  }
  return all;
}

void ElfFile::for_each_variable(const std::function<void(std::uintptr_t, std::size_t, const char*)>& visit) {
  for (const auto& section : sections_) {
    if (section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) continue;
    const std::vector<char> table =
        read<char>(sections_[section.sh_link].sh_offset, sections_[section.sh_link].sh_size);
    for (const auto& symbol : read<ElfW(Sym)>(section.sh_offset, section.sh_size)) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF)
        visit(symbol.st_value, symbol.st_size, &table[symbol.st_name]);
    }
  }
}

}  // namespace kbudget::detail
