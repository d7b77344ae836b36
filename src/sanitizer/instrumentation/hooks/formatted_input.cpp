// `>>` and `scanf` store numbers from code that has no hooks.
#include <cstdarg>
#include <cstdio>

#include "sanitizer/instrumentation/hooks/observe.hpp"
#include "sanitizer/instrumentation/scanf_targets.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

// The linker sends the program's calls here. The originals are weak, since only libstdc++ has these names.
#define KBUDGET_EXTRACT(Value, symbol)                                                            \
  extern "C" [[gnu::weak]] void* __real_##symbol(void* stream, Value* to);                        \
  KBUDGET_HOOK void* __wrap_##symbol(void* stream, Value* to) {                                   \
    kbudget::detail::sanitizer::observe_block(to, sizeof(Value), kbudget::detail::Access::write); \
    return __real_##symbol(stream, to);                                                           \
  }

KBUDGET_EXTRACT(bool, _ZNSi10_M_extractIbEERSiRT_)
KBUDGET_EXTRACT(short, _ZNSirsERs)
KBUDGET_EXTRACT(unsigned short, _ZNSi10_M_extractItEERSiRT_)
KBUDGET_EXTRACT(int, _ZNSirsERi)
KBUDGET_EXTRACT(unsigned, _ZNSi10_M_extractIjEERSiRT_)
KBUDGET_EXTRACT(long, _ZNSi10_M_extractIlEERSiRT_)
KBUDGET_EXTRACT(unsigned long, _ZNSi10_M_extractImEERSiRT_)
KBUDGET_EXTRACT(long long, _ZNSi10_M_extractIxEERSiRT_)
KBUDGET_EXTRACT(unsigned long long, _ZNSi10_M_extractIyEERSiRT_)
KBUDGET_EXTRACT(float, _ZNSi10_M_extractIfEERSiRT_)
KBUDGET_EXTRACT(double, _ZNSi10_M_extractIdEERSiRT_)
KBUDGET_EXTRACT(long double, _ZNSi10_M_extractIeEERSiRT_)
// Unless it is optimized, a program calls these, which call the above within the library.
KBUDGET_EXTRACT(bool, _ZNSirsERb)
KBUDGET_EXTRACT(unsigned short, _ZNSirsERt)
KBUDGET_EXTRACT(unsigned, _ZNSirsERj)
KBUDGET_EXTRACT(long, _ZNSirsERl)
KBUDGET_EXTRACT(unsigned long, _ZNSirsERm)
KBUDGET_EXTRACT(long long, _ZNSirsERx)
KBUDGET_EXTRACT(unsigned long long, _ZNSirsERy)
KBUDGET_EXTRACT(float, _ZNSirsERf)
KBUDGET_EXTRACT(double, _ZNSirsERd)
KBUDGET_EXTRACT(long double, _ZNSirsERe)

// glibc has these once for each edition of C, and a program gets those of its own.
#define KBUDGET_SCAN(Source, edition, letter)                                                                      \
  extern "C" [[gnu::weak]] int kbudget_##edition##_v##letter(Source, const char*,                                  \
                                                             va_list) __asm__("__" #edition "_v" #letter "scanf"); \
  extern "C" [[gnu::weak]] int kbudget_##edition##_##letter(Source, const char*,                                   \
                                                            ...) __asm__("__" #edition "_" #letter "scanf");       \
  int kbudget_##edition##_##letter(Source source, const char* format, ...) {                                       \
    using namespace kbudget::detail;                                                                               \
    va_list arguments;                                                                                             \
    va_start(arguments, format);                                                                                   \
    const int assigned = kbudget_##edition##_v##letter(source, format, arguments);                                 \
    va_end(arguments);                                                                                             \
    va_start(arguments, format);                                                                                   \
    ScanfTargets targets(format);                                                                                  \
    for (int left = assigned; left > 0 && targets.advance(); left -= targets.is_counted() ? 1 : 0) {               \
      const void* const target = va_arg(arguments, void*);                                                         \
      sanitizer::observe_block(target, targets.bytes_at(target), Access::write);                                   \
    }                                                                                                              \
    va_end(arguments);                                                                                             \
    return assigned;                                                                                               \
  }

// NOLINTBEGIN(modernize-avoid-variadic-functions,clang-analyzer-security.VAList)
KBUDGET_SCAN(FILE*, isoc99, f)
KBUDGET_SCAN(FILE*, isoc23, f)
KBUDGET_SCAN(const char*, isoc99, s)
KBUDGET_SCAN(const char*, isoc23, s)
// NOLINTEND(modernize-avoid-variadic-functions,clang-analyzer-security.VAList)

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
