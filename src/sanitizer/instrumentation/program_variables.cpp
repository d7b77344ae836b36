#include "sanitizer/instrumentation/program_variables.hpp"

#include <link.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "kbudget/simulated_gpu/driver.hpp"
#include "sanitizer/shadow/range_map.hpp"
#include "stacks/call_stack.hpp"
#include "stacks/elf_file.hpp"

namespace kbudget::detail::sanitizer {
namespace {

enum class Segment : std::uint8_t { none, writable, read_only, of_thread };

struct SegmentSearch {
  Address address;
  ByteRange around;
  Segment segment = Segment::none;
  std::string module{};
  Address module_base = 0;
};

int search_module(dl_phdr_info* module, std::size_t /*size*/, void* state) {
  SegmentSearch& search = *static_cast<SegmentSearch*>(state);
  for (const auto* header = module->dlpi_phdr; header != module->dlpi_phdr + module->dlpi_phnum; ++header) {
    Segment segment = Segment::read_only;
    Address begin = module->dlpi_addr + header->p_vaddr;
    if (header->p_type == PT_TLS && module->dlpi_tls_data != nullptr) {
      segment = Segment::of_thread;
      begin = reinterpret_cast<Address>(module->dlpi_tls_data);
    } else if (header->p_type == PT_LOAD && (header->p_flags & PF_W) != 0) {
      segment = Segment::writable;
    } else if (header->p_type != PT_LOAD && header->p_type != PT_GNU_RELRO) {
      continue;
    }
    const ByteRange range{begin, begin + header->p_memsz};
    search.around = search.around.within(range.uniform_around(search.address));
    if (!range.contains(search.address)) continue;
    search.segment = std::max(search.segment, segment);
    search.module = module->dlpi_name;
    search.module_base = module->dlpi_addr;
  }
  return search.segment != Segment::none ? 1 : 0;
}

bool is_named_for_device(const std::string& name) {
  const auto starts_name = [&](const char* start) { return name.rfind(start, 0) == 0; };
  const std::initializer_list<const char*> starts{
      "Kokkos::", "desul::",    "kbudget::", "std::",         "__", "_IO_", "stdout",
      "stderr",   "vtable for", "typeinfo ", "guard variable"};
  return std::any_of(starts.begin(), starts.end(), starts_name) || name.find("::operator()") != std::string::npos;
}

/// The variables that device code may use, by their addresses in the file.
RangeMap<bool> device_variables_in(const std::string& module) {
  RangeMap<bool> variables;
  ElfFile(module).for_each_variable([&](Address begin, std::size_t bytes, const char* symbol) {
    const ByteRange range{begin, begin + bytes};
    const bool is_for_device = begin % gpu::device_variable_alignment == 0 || is_named_for_device(demangle(symbol));
    if (is_for_device && variables.first_in(range) == nullptr) variables.insert(range, true);
  });
  return variables;
}

}  // namespace

bool is_device_variable(Address address, ByteRange& around) {
  static auto* const constants = new RangeMap<bool>;
  static auto* const variables_by_module = new std::map<std::string, RangeMap<bool>>;
  if (const auto* const known = constants->find(address)) {
    around = around.within(known->range);
    return true;
  }
  SegmentSearch search{address, ByteRange::everything()};
  dl_iterate_phdr(search_module, &search);
  around = around.within(search.around);
  if (search.segment == Segment::read_only && constants->first_in(search.around) == nullptr)
    constants->insert(search.around, true);
  if (search.segment != Segment::writable) return search.segment != Segment::none;

  const auto [entry, is_new] = variables_by_module->try_emplace(search.module);
  if (is_new) entry->second = device_variables_in(search.module);
  const ByteRange in_file = entry->second.uniform_around(address - search.module_base);
  around = around.within({in_file.begin + search.module_base,
                          std::min(in_file.end, search.around.end - search.module_base) + search.module_base});
  return entry->second.find(address - search.module_base) != nullptr;
}

}  // namespace kbudget::detail::sanitizer
