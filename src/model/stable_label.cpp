#include "model/stable_label.hpp"

#include <algorithm>
#include <initializer_list>

#include "stacks/call_stack.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr std::size_t nowhere = std::string::npos;

bool is_opening(char character) { return contains("<({", {&character, 1}); }
bool is_closing(char character) { return contains(">)}", {&character, 1}); }

// Just past the bracket that closes the first one from `position` on.
std::size_t end_of_brackets(const std::string& text, std::size_t position) {
  for (int depth = 0; position < text.size(); ++position) {
    if (is_opening(text[position])) ++depth;
    if (is_closing(text[position]) && --depth == 0) return position + 1;
  }
  return position;
}

// Where the scopes start that qualify the name at `position`, as in "app::run(int) const::".
std::size_t start_of_scopes(const std::string& text, std::size_t position) {
  if (!ends_with(std::string_view(text).substr(0, position), "::")) return position;
  for (int depth = 0; position > 0; --position) {
    const std::string_view before = std::string_view(text).substr(0, position);
    const char last = before.back();
    if (depth == 0 && !is_word(last) && !is_closing(last) && !contains(":~", {&last, 1}) && !ends_with(before, ") "))
      break;
    depth += (is_closing(last) ? 1 : 0) - (is_opening(last) ? 1 : 0);
  }
  return position;
}

void mask_lambdas(std::string& label) {
  for (const std::string_view sign : {"__nv_", "<lambda(", "<lambda_", "<lambda>", "(lambda at ", "{lambda("}) {
    for (std::size_t at = 0; (at = label.find(sign, at)) != nowhere && label.find_first_of("<({", at) != nowhere;) {
      const std::size_t start = start_of_scopes(label, at);
      const std::size_t end = end_of_brackets(label, at);
      label.replace(start, end - start, masked_type);
      at = start + masked_type.size();
    }
  }
}

void mask_unnamed_namespaces(std::string& label) {
  for (const std::string_view sign : {"(anonymous namespace)", "{anonymous}", "<unnamed>"}) {
    for (std::size_t at = 0; (at = label.find(sign, at)) != nowhere;) label.replace(at, sign.size(), "<anonymous>");
  }
}

// What stands for a name that comes with the backend, or "".
std::string_view mask_of(std::string_view name) {
  name.remove_prefix(name.rfind(':') + 1);
  if (name == "LayoutLeft" || name == "LayoutRight") return "<layout>";
  const bool is_space = ends_with(name, "Space") || starts_with_any(name, {"Cuda", "HIP", "SYCL", "SimulatedGPU"}) ||
                        name == "Serial" || name == "OpenMP" || name == "Threads" || name == "HPX" ||
                        name == "OpenMPTarget" || name == "OpenACC";
  return is_space ? "<space>" : "";
}

void mask_template_arguments(std::string& label) {
  constexpr std::string_view view = "Kokkos::View<";
  for (std::size_t at = 0; (at = label.find(view, at)) != nowhere; at += view.size()) {
    label.replace(at, end_of_brackets(label, at) - at, "Kokkos::View<type>");
  }
  for (std::size_t at = label.find('<'); at < label.size(); ++at) {
    const std::string_view before = std::string_view(label).substr(0, at);
    const bool starts_argument = ends_with(before, "<") || ends_with(before, ",") || ends_with(before, ", ");
    if (!starts_argument || !starts_with_any(std::string_view(label).substr(at), {"Kokkos::", "kbudget::"})) continue;
    std::size_t end = at;
    while (end < label.size() && (is_word(label[end]) || label[end] == ':')) ++end;
    const std::string_view mask = mask_of(std::string_view(label).substr(at, end - at));
    if (!mask.empty()) label.replace(at, end - at, mask);
  }
  for (std::size_t at = 0; (at = label.find("> >", at)) != nowhere;) label.erase(at + 1, 1);
}

std::string_view functor_of(std::string_view label) {
  // The policy's work tag follows a slash.
  const std::string_view functor = label.substr(0, label.find('/'));
  return starts_with(functor, "*") ? functor.substr(1) : functor;
}

// `name` itself unless it is a mangled type.
std::string demangled_type(std::string_view name) {
  const bool may_be_mangled = name.size() > 2 && (name[0] == 'N' || name[0] == 'Z' || is_digit(name[0]));
  return may_be_mangled ? demangle(std::string(name)) : std::string(name);
}

// Before 4.5 Kokkos names a kernel after its functor's mangled type. A bare name such as "5point" needs no masking, and
// may as well be a label that somebody wrote.
std::string with_functor_demangled(std::string_view label) {
  const std::string_view functor = functor_of(label);
  const std::string name = demangled_type(functor);
  if (name == functor || name.find_first_of(":<") == nowhere) return std::string(label);
  return name + std::string(label.substr(std::min(label.find('/'), label.size())));
}

bool ends_with_source_file(std::string_view text) {
  const auto endings = {".cpp:", ".hpp:", ".cc:", ".cxx:", ".c:", ".h:", ".cu:", ".cuh:", ".hh:", ".hxx:"};
  return std::any_of(endings.begin(), endings.end(), [&](const char* ending) { return ends_with(text, ending); });
}

std::string with_numbers_masked(std::string_view label) {
  constexpr std::size_t shortest_address = 6;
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

}  // namespace

std::string stable_label(std::string_view label) {
  std::string out = with_functor_demangled(label);
  if (out.find_first_of("<({") != nowhere) {
    mask_lambdas(out);
    mask_unnamed_namespaces(out);
    mask_template_arguments(out);
  }
  return with_numbers_masked(out);
}

bool is_type_name(std::string_view label) {
  if (label.find_first_of("<({") != nowhere) {
    for (const std::string_view sign : {"<lambda", "(lambda at ", "{lambda(", "(anonymous ", "{anonymous}", "<unnamed>",
                                        "Kokkos::View<", "<Kokkos::", ", Kokkos::", "__nv_"}) {
      if (contains(label, sign)) return true;
    }
  }
  return demangled_type(functor_of(label)) != functor_of(label);
}

}  // namespace kbudget::detail
