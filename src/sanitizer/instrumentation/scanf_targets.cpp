#include "sanitizer/instrumentation/scanf_targets.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace kbudget::detail {
namespace {

std::size_t bytes_of_number(char conversion, std::string_view modifiers) {
  const bool is_longest = modifiers == "ll" || modifiers == "L" || modifiers == "q";
  if (std::strchr("aAeEfFgG", conversion) != nullptr) {
    if (is_longest) return sizeof(long double);
    return modifiers.empty() ? sizeof(float) : sizeof(double);
  }
  if (modifiers == "hh") return 1;
  if (modifiers == "h") return sizeof(short);
  return modifiers.empty() && conversion != 'p' ? sizeof(int) : sizeof(long);
}

}  // namespace

bool ScanfTargets::advance() {
  while (const char* const percent = std::strchr(rest_, '%')) {
    const char* const flags = percent + 1;
    const char* const digits = flags + std::strspn(flags, "*'");
    const char* const letters = digits + std::strspn(digits, "0123456789");
    const std::string_view modifiers(letters, std::strspn(letters, "mhlLqjzt"));
    const char conversion = letters[modifiers.size()];
    if (conversion == '\0' || conversion == '$') return false;
    rest_ = letters + modifiers.size() + 1;
    if (conversion == '[') {
      const char* const first = *rest_ == '^' ? rest_ + 1 : rest_;
      const char* const end = *first == '\0' ? nullptr : std::strchr(first + 1, ']');
      if (end == nullptr) return false;
      rest_ = end + 1;
    }
    if (conversion == '%' || std::find(flags, digits, '*') != digits) continue;
    is_counted_ = conversion != 'n';
    if (!modifiers.empty() && modifiers[0] == 'm') {
      bytes_ = sizeof(char*);
    } else if (conversion == 'c') {
      bytes_ = digits == letters ? 1 : std::strtoul(digits, nullptr, 10);
    } else {
      bytes_ = conversion == 's' || conversion == '[' ? 0 : bytes_of_number(conversion, modifiers);
    }
    return true;
  }
  return false;
}

std::size_t ScanfTargets::bytes_at(const void* target) const {
  return bytes_ != 0 ? bytes_ : std::strlen(static_cast<const char*>(target)) + 1;
}

}  // namespace kbudget::detail
