// The linker's --wrap leads a program's calls of Kokkos' setters here. Each program or shared library gets a copy.
// GNU ld also looks for these on behalf of the shared libraries that a program links, so they are always linked and not
// hidden. Kokkos' own are weak here, since a program may link Kokkos and use nothing of it.
#include "counting/callback_keeper.hpp"

namespace kbudget::detail::wrapped {

// NOLINTBEGIN(bugprone-macro-parentheses,misc-use-internal-linkage)
[[gnu::weak]] CallbackTable real_get_all() __asm__("__real_" KBUDGET_GET_CALLBACKS_SYMBOL);
[[gnu::weak]] void set_init(void* callback) __asm__(KBUDGET_SET_INIT_SYMBOL);

#define KBUDGET_SETTER(name, symbol, parameters, arguments)                               \
  [[gnu::weak]] void real_##name parameters __asm__("__real_" symbol);                    \
  [[gnu::visibility("protected")]] void name parameters __asm__("__wrap_" symbol);        \
  void name parameters {                                                                  \
    CallbackKeeper::without(*kbudget_callback_keepers(), [&] { real_##name arguments; }); \
    set_init(real_get_all()[0]);                                                          \
  }
#include "counting/callback_setters.def"
#undef KBUDGET_SETTER

[[gnu::visibility("protected")]] CallbackTable get_all() __asm__("__wrap_" KBUDGET_GET_CALLBACKS_SYMBOL);
CallbackTable get_all() {
  CallbackTable table = real_get_all();
  CallbackKeeper::hide_all(*kbudget_callback_keepers(), table);
  return table;
}
// NOLINTEND(bugprone-macro-parentheses,misc-use-internal-linkage)

}  // namespace kbudget::detail::wrapped
