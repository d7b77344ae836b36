#include "core/symbols.hpp"

#include <dlfcn.h>

#include <map>
#include <mutex>
#include <utility>

#include "core/text.hpp"

#ifdef KBUDGET_WITH_LIBBACKTRACE
#include <backtrace.h>
#endif

namespace kbudget::detail {
namespace {

std::string function_named(const char* symbol) { return symbol == nullptr ? "" : bare_function_name(demangle(symbol)); }

#ifdef KBUDGET_WITH_LIBBACKTRACE

void ignore_error(void* /*frames*/, const char* /*message*/, int /*number*/) {}

int add_frame(void* frames, std::uintptr_t /*address*/, const char* file, int line, const char* function) {
  if (file != nullptr) static_cast<std::vector<Frame>*>(frames)->push_back({function_named(function), file, line});
  return 0;
}

// Debug information may give a function without its namespaces, but the symbol table never does.
void name_last_frame(void* list, std::uintptr_t /*address*/, const char* symbol, std::uintptr_t /*start*/,
                     std::uintptr_t /*size*/) {
  auto& frames = *static_cast<std::vector<Frame>*>(list);
  if (frames.empty()) frames.emplace_back();
  if (symbol != nullptr) frames.back().function = function_named(symbol);
}

std::vector<Frame> read_frames(const Module& module, std::uint64_t address, bool is_loaded) {
  static std::mutex mutex;
  // libbacktrace cannot free a state, and keeps the pointer to its file's name.
  static auto* const states = new std::map<std::string, backtrace_state*>;
  static const std::uint64_t own_base = loaded_modules().front().base;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = states->try_emplace(is_loaded ? "/proc/self/exe" : module.path);
  if (is_new) entry->second = backtrace_create_state(entry->first.c_str(), 0, ignore_error, nullptr);
  // It takes any file for this process' program, and so places a relocatable one where that program is.
  if (!is_loaded && module.base != 0) address = address - module.base + own_base;
  std::vector<Frame> frames;
  if (entry->second == nullptr) return frames;
  backtrace_pcinfo(entry->second, address, add_frame, ignore_error, &frames);
  backtrace_syminfo(entry->second, address, name_last_frame, ignore_error, &frames);
  return frames;
}

#else

std::vector<Frame> read_frames(const Module& /*module*/, std::uint64_t address, bool is_loaded) {
  Dl_info info{};
  if (!is_loaded || dladdr(reinterpret_cast<void*>(address), &info) == 0) return {};
  return {{function_named(info.dli_sname), "", 0}};
}

#endif

}  // namespace

bool can_read_lines() {
#ifdef KBUDGET_WITH_LIBBACKTRACE
  return true;
#else
  return false;
#endif
}

std::vector<Frame> frames_at(const Module& module, std::uint64_t address, bool is_loaded) {
  std::vector<Frame> frames = read_frames(module, address - 1, is_loaded);
  if (frames.empty()) frames.emplace_back();
  return frames;
}

std::string bare_function_name(std::string demangled) {
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = demangled.find(unnamed, at)) != std::string::npos;) {
    demangled.erase(at, unnamed.size());
  }
  std::string name;
  int depth = 0;
  for (const char character : demangled) {
    if (depth == 0 && ends_with(name, "::operator") && !is_word(character)) break;
    if (contains("<({[", {&character, 1})) ++depth;
    if (depth == 0) name += character;
    if (contains(">)}]", {&character, 1}) && depth > 0) --depth;
  }
  // What is left is a return type, the name, and qualifiers; the name of a lambda's function may follow qualifiers.
  std::string bare;
  for (const std::string& word : split(name, ' ')) {
    if (starts_with(word, "const::")) break;
    if (word != "const" && word != "&" && word != "&&") bare = word;
  }
  return bare.substr(0, bare.find("::::"));
}

}  // namespace kbudget::detail
