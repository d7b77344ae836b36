// The tool is loaded too late to stand in for a symbol, and LD_PRELOAD would reach every process of a run and stop
// those that have AddressSanitizer. So it changes the addresses that the dynamic loader has filled in.
#include "tool/setter_redirection.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <string_view>

namespace kbudget::detail {
namespace {

const CallbackKeeper* redirecting_keeper = nullptr;
void* real_get_all = nullptr;
void* real_set_init = nullptr;

CallbackTable get_all() { return reinterpret_cast<CallbackTable (*)()>(real_get_all)(); }

// NOLINTBEGIN(bugprone-macro-parentheses,performance-no-int-to-ptr)
#define KBUDGET_SETTER(name, symbol, parameters, arguments)                                                            \
  void* real_##name = nullptr;                                                                                         \
  void redirected_##name parameters {                                                                                  \
    CallbackKeeper::without(redirecting_keeper, [&] { reinterpret_cast<void(*) parameters>(real_##name) arguments; }); \
    reinterpret_cast<void (*)(void*)>(real_set_init)(get_all()[0]);                                                    \
  }
#include "counting/callback_setters.def"
#undef KBUDGET_SETTER

CallbackTable redirected_get_all() {
  CallbackTable table = get_all();
  redirecting_keeper->hide(table);
  return table;
}

/// By symbol.
using Redirections = std::map<std::string_view, void*>;

void* open_library_at(const void* address) {
  Dl_info found{};
  link_map* module = nullptr;
  if (address == nullptr || dladdr1(address, &found, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
    return nullptr;
  return module->l_name[0] == '\0' ? nullptr : dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD);
}

const ElfW(Phdr) * find_part(const dl_phdr_info& module, ElfW(Word) type) {
  const auto* const end = module.dlpi_phdr + module.dlpi_phnum;
  const auto* const found = std::find_if(module.dlpi_phdr, end, [&](const auto& it) { return it.p_type == type; });
  return found == end ? nullptr : found;
}

// The loader makes whole pages of one part read-only once it has filled them in.
void overwrite(const dl_phdr_info& module, ElfW(Addr) offset, void* value) {
  const auto page_bytes = static_cast<ElfW(Addr)>(sysconf(_SC_PAGESIZE));
  const auto* const fixed = find_part(module, PT_GNU_RELRO);
  const ElfW(Addr) page = offset / page_bytes;
  const bool is_read_only =
      fixed != nullptr && page >= fixed->p_vaddr / page_bytes && page < (fixed->p_vaddr + fixed->p_memsz) / page_bytes;
  void* const start = reinterpret_cast<void*>(module.dlpi_addr + (page * page_bytes));
  if (is_read_only && mprotect(start, page_bytes, PROT_READ | PROT_WRITE) != 0) return;
  *reinterpret_cast<void**>(module.dlpi_addr + offset) = value;
  if (is_read_only) mprotect(start, page_bytes, PROT_READ);
}

void redirect_in(const dl_phdr_info& module, const Redirections& redirections) {
  const auto* const dynamic = find_part(module, PT_DYNAMIC);
  if (dynamic == nullptr) return;
  std::array<ElfW(Addr), DT_NUM> values{};
  for (const auto* it = reinterpret_cast<const ElfW(Dyn)*>(module.dlpi_addr + dynamic->p_vaddr); it->d_tag != DT_NULL;
       ++it) {
    if (it->d_tag >= 0 && it->d_tag < DT_NUM) values[static_cast<std::size_t>(it->d_tag)] = it->d_un.d_ptr;
  }
  // On most processors the loader has made these absolute.
  const auto address = [&](std::size_t tag) {
    return values[tag] + (values[tag] < module.dlpi_addr ? module.dlpi_addr : 0);
  };
  const auto* const symbols = reinterpret_cast<const ElfW(Sym)*>(address(DT_SYMTAB));
  const auto* const names = reinterpret_cast<const char*>(address(DT_STRTAB));
  for (const auto& [table, size] :
       {std::pair<std::size_t, std::size_t>(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}}) {
    if (table == DT_JMPREL && values[DT_PLTREL] != DT_RELA) continue;
    const auto* const first = reinterpret_cast<const ElfW(Rela)*>(address(table));
    for (const auto* it = first; it != first + (values[size] / sizeof(*it)); ++it) {
      const char* const name = names + symbols[ELF64_R_SYM(it->r_info)].st_name;
      if (std::strncmp(name, "_ZN6Kokkos5Tools", std::strlen("_ZN6Kokkos5Tools")) != 0) continue;
      if (const auto found = redirections.find(name); found != redirections.end())
        overwrite(module, it->r_offset, found->second);
    }
  }
}

}  // namespace

bool can_redirect_setters(const void* in_kokkos) { return open_library_at(in_kokkos) != nullptr; }

void redirect_setters(const void* in_kokkos, const CallbackKeeper& keeper) {
  void* const kokkos = open_library_at(in_kokkos);
  real_set_init = kokkos == nullptr ? nullptr : dlsym(kokkos, KBUDGET_SET_INIT_SYMBOL);
  if (real_set_init == nullptr) return;
  redirecting_keeper = &keeper;
  Redirections redirections;
  const auto add = [&](const char* symbol, void*& real, auto* redirected) {
    real = dlsym(kokkos, symbol);
    if (real != nullptr) redirections[symbol] = reinterpret_cast<void*>(redirected);
  };
#define KBUDGET_SETTER(name, symbol, ...) add(symbol, real_##name, redirected_##name);
#include "counting/callback_setters.def"
#undef KBUDGET_SETTER
  add(KBUDGET_GET_CALLBACKS_SYMBOL, real_get_all, redirected_get_all);
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* all) {
        redirect_in(*module, *static_cast<const Redirections*>(all));
        return 0;
      },
      &redirections);
}
// NOLINTEND(bugprone-macro-parentheses,performance-no-int-to-ptr)

}  // namespace kbudget::detail
