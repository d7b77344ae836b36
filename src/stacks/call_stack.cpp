#include "stacks/call_stack.hpp"

#include <cxxabi.h>
#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <limits>
#include <string_view>
#include <utility>

#include "util/hash.hpp"

#if __has_include(<execinfo.h>)
#include <execinfo.h>
#endif

namespace kbudget::detail {
namespace {

struct AddressRange {
  std::uint64_t begin = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t end = 0;
};

AddressRange range_of(const dl_phdr_info& module) {
  AddressRange range;
  for (int i = 0; i < module.dlpi_phnum; ++i) {
    const auto& segment = module.dlpi_phdr[i];
    if (segment.p_type != PT_LOAD) continue;
    range.begin = std::min<std::uint64_t>(range.begin, module.dlpi_addr + segment.p_vaddr);
    range.end = std::max<std::uint64_t>(range.end, module.dlpi_addr + segment.p_vaddr + segment.p_memsz);
  }
  return range;
}

int add_module(dl_phdr_info* info, std::size_t /*size*/, void* list) {
  auto& modules = *static_cast<std::vector<Module>*>(list);
  std::array<char, PATH_MAX> path{};
  if (realpath(modules.empty() ? "/proc/self/exe" : info->dlpi_name, path.data()) == nullptr) path[0] = '\0';
  const AddressRange range = range_of(*info);
  modules.push_back({path.data(), info->dlpi_addr, range.begin, range.end, modification_time_ns(path.data())});
  return 0;
}

int stop_at_c_library(dl_phdr_info* info, std::size_t /*size*/, void* range) {
  if (std::string_view(info->dlpi_name).find("/libc.so.") == std::string_view::npos) return 0;
  *static_cast<AddressRange*>(range) = range_of(*info);
  return 1;
}

}  // namespace

CallStack::CallStack(std::vector<std::uint64_t> return_addresses, std::shared_ptr<const std::vector<Module>> mapped)
    : addresses(std::move(return_addresses)), modules(std::move(mapped)) {
  for (std::uint64_t address : addresses) {
    for (std::size_t i = 0; modules && i < modules->size(); ++i) {
      const Module& module = (*modules)[i];
      if (address <= module.begin || address > module.end) continue;
      address = mix_hash(static_cast<std::uint64_t>(module.modified_ns), address - module.base);
      break;
    }
    key = mix_hash(key, address);
  }
}

std::vector<std::uint64_t> capture_addresses() {
  std::vector<std::uint64_t> addresses;
#if __has_include(<execinfo.h>)
  std::array<void*, most_frames> frames{};
  addresses.resize(static_cast<std::size_t>(backtrace(frames.data(), most_frames)));
  for (std::size_t i = 0; i < addresses.size(); ++i) addresses[i] = reinterpret_cast<std::uintptr_t>(frames[i]);
#endif
  return addresses;
}

std::vector<Module> loaded_modules() {
  std::vector<Module> modules;
  dl_iterate_phdr(add_module, &modules);
  return modules;
}

bool is_in_c_library(std::uint64_t address) {
  static const AddressRange range = [] {
    AddressRange found;
    dl_iterate_phdr(stop_at_c_library, &found);
    return found;
  }();
  return range.begin <= address && address < range.end;
}

std::int64_t modification_time_ns(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return 0;
  return (std::int64_t{status.st_mtim.tv_sec} * 1'000'000'000) + status.st_mtim.tv_nsec;
}

std::string demangle(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : symbol;
}

}  // namespace kbudget::detail
