#include "core/stable_label.hpp"

#include <algorithm>
#include <initializer_list>

#include "core/call_stack.hpp"
#include "core/text.hpp"

namespace kbudget::detail {
namespace {

bool is_type_name(std::string_view label) {
  if (label.find_first_of("<({") != std::string_view::npos) {
    for (const std::string_view sign : {"<lambda", "(lambda at ", "{lambda(", "(anonymous ", "{anonymous}", "<unnamed>",
                                        "Kokkos::View<", "<Kokkos::", ", Kokkos::", "__nv_"}) {
      if (contains(label, sign)) return true;
    }
  }
  // The policy's work tag follows a slash.
  std::string_view functor = label.substr(0, label.find('/'));
  if (starts_with(functor, "*")) functor.remove_prefix(1);
  const bool may_be_mangled = functor.size() > 2 && (functor[0] == 'N' || functor[0] == 'Z' || is_digit(functor[0]));
  return may_be_mangled && demangle(std::string(functor)) != functor;
}

bool ends_with_source_file(std::string_view text) {
  const auto endings = {".cpp:", ".hpp:", ".cc:", ".cxx:", ".c:", ".h:", ".cu:", ".cuh:", ".hh:", ".hxx:"};
  return std::any_of(endings.begin(), endings.end(), [&](const char* ending) { return ends_with(text, ending); });
}

}  // namespace

std::string stable_label(std::string_view label) {
  constexpr std::size_t shortest_address = 6;
  if (is_type_name(label)) return "<type>";
  std::string out;
  while (!label.empty()) {
    const char character = label.front();
    out += character;
    label.remove_prefix(1);
    std::size_t masked = 0;
    if (character == 'x' && ends_with(out, "0x")) {
      masked = std::min(label.find_first_not_of("0123456789abcdefABCDEF"), label.size());
      if (masked < shortest_address) masked = 0;
    } else if (character == ':' && !label.empty() && is_digit(label.front()) && ends_with_source_file(out)) {
      masked = std::min(label.find_first_not_of("0123456789"), label.size());
    }
    if (masked > 0) out += '#';
    label.remove_prefix(masked);
  }
  return out;
}

}  // namespace kbudget::detail
