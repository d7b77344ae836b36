#include "tool/kokkos_slots.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <utility>

#include "tool/next_tool.hpp"
#include "tool/setter_redirection.hpp"
#include "util/text.hpp"

#pragma weak kbudget_callback_keepers

namespace kbudget::detail {
namespace {

constexpr std::size_t slot_count = std::tuple_size_v<CallbackTable>;

struct Slots {
  CallbackTable* live = nullptr;
  CallbackTable own{};  ///< Null where the tool has no callback.
  std::array<const char*, slot_count> names{};
  CallbackTable shown{};  ///< What the program sees in their place.
  bool has_next = false;
  bool is_shared = false;
  int times_aside = 0;  ///< A call may be intercepted twice.
  std::bitset<slot_count> handed_back;
  void (*on_change)() = nullptr;
};

Slots slots;

/// The exported name of one of the tool's callbacks, or null for any other pointer.
const char* own_name(const void* callback) {
  Dl_info found{};
  Dl_info tool{};
  if (callback == nullptr || dladdr(callback, &found) == 0 || dladdr(&slots, &tool) == 0) return nullptr;
  return found.dli_fbase == tool.dli_fbase ? found.dli_sname : nullptr;
}

bool holds(const CallbackTable& table, std::size_t slot) {
  return slots.own[slot] != nullptr && table[slot] == slots.own[slot];
}

void update_what_is_shown() {
  slots.has_next = false;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (slots.own[slot] == nullptr) continue;
    void* const next = next_tool_symbol(slots.names[slot]);
    slots.has_next |= next != nullptr;
    slots.shown[slot] = next == nullptr && ends_with(slots.names[slot], "_deep_copy") ? slots.own[slot] : next;
  }
}

// Kokkos asks twice for each copy, so this is quick while the tool is alone.
void hide_tool(CallbackTable& table) {
  if (!slots.is_shared || !slots.has_next) return;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (holds(table, slot)) table[slot] = slots.shown[slot];
  }
}

void hand_slots_back() {
  if (!slots.is_shared || slots.times_aside++ > 0) return;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    slots.handed_back[slot] = holds(*slots.live, slot);
    if (slots.handed_back[slot]) (*slots.live)[slot] = next_tool_symbol(slots.names[slot]);
  }
}

void take_slots_again() {
  if (!slots.is_shared || --slots.times_aside > 0) return;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (!slots.handed_back[slot]) continue;
    void* const given = std::exchange((*slots.live)[slot], slots.own[slot]);
    set_next_tool_symbol(slots.names[slot], given == slots.own[slot] ? nullptr : given);
  }
  update_what_is_shown();
  slots.on_change();
}

CallbackKeeper tool_keeper{hand_slots_back, take_slots_again, hide_tool};

/// The loaded segment around an address, in whole pointers.
std::pair<void**, void**> segment_around(const void* address) {
  struct Search {
    std::uintptr_t address, begin, end;
  } search{reinterpret_cast<std::uintptr_t>(address), 0, 0};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* data) {
        Search& it = *static_cast<Search*>(data);
        for (const auto* part = module->dlpi_phdr; part != module->dlpi_phdr + module->dlpi_phnum; ++part) {
          const std::uintptr_t begin = module->dlpi_addr + part->p_vaddr;
          if (part->p_type == PT_LOAD && it.address - begin < part->p_memsz) it = {0, begin, begin + part->p_memsz};
        }
        return it.end != 0 ? 1 : 0;
      },
      &search);
  const auto aligned = [](std::uintptr_t at) {
    return reinterpret_cast<void**>(at / sizeof(void*) * sizeof(void*));  // NOLINT(performance-no-int-to-ptr)
  };
  return {aligned(search.begin + sizeof(void*) - 1), aligned(search.end)};
}

// A static Kokkos exports no way to the table. But it is defined beside the settings, so the search starts there.
[[gnu::no_sanitize("address")]] CallbackTable* find_table(const void* settings, const void* init,
                                                          const void* finalize) {
  const auto [begin, end] = segment_around(settings);
  const std::ptrdiff_t last = end - begin - static_cast<std::ptrdiff_t>(slot_count);
  const std::ptrdiff_t start = (static_cast<const char*>(settings) - reinterpret_cast<const char*>(begin)) /
                               static_cast<std::ptrdiff_t>(sizeof(void*));
  for (std::ptrdiff_t distance = 0; begin != nullptr && distance <= std::max(start, last); ++distance) {
    for (const std::ptrdiff_t at : {start + distance, start - distance}) {
      if (at >= 0 && at <= last && begin[at] == init && begin[at + 1] == finalize)
        return reinterpret_cast<CallbackTable*>(begin + at);
    }
  }
  return nullptr;
}

}  // namespace

std::optional<CallbackTable> ask_for_callbacks() {
  void* const getter = dlsym(RTLD_DEFAULT, KBUDGET_GET_CALLBACKS_SYMBOL);
  return getter == nullptr ? std::nullopt : std::optional(reinterpret_cast<CallbackTable (*)()>(getter)());
}

void keep_earlier_callbacks(const CallbackTable& earlier) {
  const CallbackTable now = ask_for_callbacks().value_or(CallbackTable{});
  // Otherwise a counter in the program comes in front of the tool. Given the settings, it would fence for the tool.
  const bool are_setters_intercepted =
      &kbudget_callback_keepers != nullptr || can_redirect_setters(dlsym(RTLD_DEFAULT, KBUDGET_GET_CALLBACKS_SYMBOL));
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const char* const name = earlier[slot] == nullptr ? nullptr : own_name(now[slot]);
    if (name != nullptr && (are_setters_intercepted || std::string(name) != "kokkosp_request_tool_settings"))
      set_next_tool_symbol(name, earlier[slot]);
  }
}

void share_slots(const void* settings, const void* init, const void* finalize, void (*on_change)()) {
  slots.live = find_table(settings, init, finalize);
  if (slots.live == nullptr) return;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    slots.names[slot] = own_name((*slots.live)[slot]);
    if (slots.names[slot] != nullptr) slots.own[slot] = (*slots.live)[slot];
  }
  update_what_is_shown();
  slots.on_change = on_change;
  slots.is_shared = true;
  static const CallbackKeeper alone = tool_keeper;
  redirect_setters(slots.live, alone);
  if (&kbudget_callback_keepers != nullptr)
    tool_keeper.older = std::exchange(*kbudget_callback_keepers(), &tool_keeper);
}

void stop_sharing_slots() { slots.is_shared = false; }

std::optional<std::vector<std::string>> find_replaced(const std::vector<void*>& callbacks) {
  if (slots.live == nullptr) return std::nullopt;
  std::vector<std::string> names;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const bool matters = std::find(callbacks.begin(), callbacks.end(), slots.own[slot]) != callbacks.end();
    if (matters && !holds(*slots.live, slot)) names.push_back(std::string(slots.names[slot]).substr(sizeof("kokkosp")));
  }
  return names;
}

}  // namespace kbudget::detail
