#include "core/call_stack.hpp"

#include <cxxabi.h>
#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <limits>

#if __has_include(<execinfo.h>)
#include <execinfo.h>
#endif

namespace kbudget::detail {
namespace {

int add_module(dl_phdr_info* info, std::size_t /*size*/, void* list) {
  auto& modules = *static_cast<std::vector<Module>*>(list);
  std::array<char, PATH_MAX> path{};
  if (realpath(modules.empty() ? "/proc/self/exe" : info->dlpi_name, path.data()) == nullptr) path[0] = '\0';
  Module module{path.data(), info->dlpi_addr, std::numeric_limits<std::uint64_t>::max(), 0,
                modification_time_ns(path.data())};
  for (int i = 0; i < info->dlpi_phnum; ++i) {
    const auto& segment = info->dlpi_phdr[i];
    if (segment.p_type != PT_LOAD) continue;
    module.begin = std::min<std::uint64_t>(module.begin, module.base + segment.p_vaddr);
    module.end = std::max<std::uint64_t>(module.end, module.base + segment.p_vaddr + segment.p_memsz);
  }
  modules.push_back(module);
  return 0;
}

}  // namespace

std::vector<std::uint64_t> capture_addresses() {
  std::vector<std::uint64_t> addresses;
#if __has_include(<execinfo.h>)
  constexpr int most_frames = 40;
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
