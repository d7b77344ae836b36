#include "core/source_lines.hpp"

#include <algorithm>
#include <mutex>

#include "core/environment.hpp"
#include "core/symbols.hpp"
#include "core/text.hpp"
#include "kbudget/error.hpp"
#include "kbudget/source_lines.hpp"

namespace kbudget::detail {
namespace {

struct PassedLibraries {
  std::mutex mutex;
  std::vector<std::string> names;
};

PassedLibraries& passed_libraries() {
  static auto* const libraries = new PassedLibraries;
  return *libraries;
}

std::vector<std::string> libraries_to_pass() {
  std::vector<std::string> names = split(environment("KBUDGET_LOOK_PAST"), ',');
  const std::scoped_lock lock(passed_libraries().mutex);
  names.insert(names.end(), passed_libraries().names.begin(), passed_libraries().names.end());
  return names;
}

std::string base_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

struct PlacedFrame : Frame {
  std::string module;  ///< Its file name.
  bool in_program = false;

  [[nodiscard]] std::string name() const { return printable(function.empty() ? module : function); }
  [[nodiscard]] std::string place() const {
    return file.empty() ? name() : printable(base_name(file)) + ":" + std::to_string(line);
  }
};

bool is_runtime_module(const std::string& name) {
  return starts_with_any(name, {"libkbudget", "libkokkoscore", "libtrilinos_kokkoscore", "libc.so", "libstdc++",
                                "libc++", "libgomp", "libomp", "libpthread", "libasan", "libtsan"});
}

// The frames of one address, or none if they are kbudget's own or of a module that is never to blame.
std::vector<PlacedFrame> frames_of(std::uint64_t address, const std::vector<Module>& modules, bool is_loaded,
                                   std::set<std::string>& hints) {
  const auto module = std::find_if(modules.begin(), modules.end(),
                                   [&](const Module& it) { return it.begin < address && address <= it.end; });
  if (module == modules.end() || is_runtime_module(base_name(module->path))) return {};
  std::vector<Frame> frames(1);
  if (is_loaded || modification_time_ns(module->path) == module->modified_ns) {
    frames = frames_at(*module, address, is_loaded);
  } else {
    hints.insert(printable(module->path) + " has changed since the run, so its source lines are unknown");
  }
  if (starts_with_any(frames.back().function, {"kbudget::detail::", "MPI_"})) return {};
  std::vector<PlacedFrame> placed;
  placed.reserve(frames.size());
  for (const Frame& frame : frames) placed.push_back({frame, base_name(module->path), module == modules.begin()});
  return placed;
}

bool is_plumbing(const PlacedFrame& frame) {
  return starts_with_any(frame.function, {"Kokkos::", "kbudget::", "std::", "__", "_start"}) ||
         starts_with(base_name(frame.file), "Kokkos_") || contains(frame.file, "/include/c++/");
}

bool is_library(const PlacedFrame& frame, const std::vector<std::string>& passed) {
  if (starts_with_any(frame.file, {"/usr/include/", "/usr/lib/"}) || (frame.file.empty() && !frame.in_program)) {
    return true;
  }
  return std::any_of(passed.begin(), passed.end(), [&](const std::string& name) {
    return starts_with(frame.function, name + "::") || contains(frame.file, "/" + name + "/") ||
           starts_with(base_name(frame.file), name) ||
           (!frame.in_program && (starts_with(frame.module, name) || starts_with(frame.module, "lib" + name)));
  });
}

SourceLine line_of(const CallStack& stack, const std::vector<Module>& loaded, const std::vector<std::string>& passed,
                   std::set<std::string>& hints) {
  const std::vector<Module>& modules = stack.modules ? *stack.modules : loaded;
  const char* const cure = can_read_lines()
                               ? "compile with -g or -g1 to get source lines"
                               : "build kbudget with libbacktrace, and compile with -g, to get source lines";
  std::string via;
  std::string innermost;
  for (const std::uint64_t address : stack.addresses) {
    for (const PlacedFrame& frame : frames_of(address, modules, !stack.modules, hints)) {
      if (is_plumbing(frame)) continue;
      if (!is_library(frame, passed)) {
        if (frame.file.empty()) hints.insert(cure);
        return {frame.place(), via, 0};
      }
      if (innermost.empty()) innermost = frame.place();
      if (contains(frame.function, "::") || via.empty() || frame.file.empty()) via = frame.name();
    }
  }
  return {innermost, "", 0};
}

}  // namespace

std::vector<SourceLine> blame(const std::vector<Site>& sites, std::set<std::string>& hints) {
  std::vector<SourceLine> lines;
  if (sites.empty()) return lines;
  const std::vector<Module> loaded = loaded_modules();
  const std::vector<std::string> passed = libraries_to_pass();
  for (const Site& site : sites) {
    const SourceLine line = line_of(*site.stack, loaded, passed, hints);
    if (line.place.empty()) continue;
    auto same =
        std::find_if(lines.begin(), lines.end(), [&](const SourceLine& it) { return it.text() == line.text(); });
    if (same == lines.end()) same = lines.insert(same, line);
    same->hits += site.hits;
  }
  std::stable_sort(lines.begin(), lines.end(), [](const auto& a, const auto& b) { return a.hits > b.hits; });
  return lines;
}

std::string describe_stack(const CallStack& stack) {
  const std::vector<Module> modules = stack.modules ? *stack.modules : loaded_modules();
  std::set<std::string> hints;
  std::string out;
  for (const std::uint64_t address : stack.addresses) {
    for (const PlacedFrame& frame : frames_of(address, modules, !stack.modules, hints)) {
      out += "  " + printable(frame.function.empty() ? "?" : frame.function) + "  " +
             (frame.file.empty() ? printable(frame.module) : frame.place()) + "\n";
    }
  }
  return out;
}

}  // namespace kbudget::detail

void kbudget::look_past(const std::string& library) {
  if (library.empty()) throw Error("look_past needs the name of a library");
  const std::scoped_lock lock(detail::passed_libraries().mutex);
  detail::passed_libraries().names.push_back(library);
}
