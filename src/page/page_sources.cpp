#include "page/page_sources.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>
#include <optional>
#include <sstream>

#include "kbudget/error.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using TextLines = std::vector<std::string>;

std::string printable_with_tabs(std::string_view line) {
  constexpr std::size_t widest_line = 300;
  std::string out;
  for (std::size_t tab = 0; (tab = line.find('\t')) != std::string_view::npos; line.remove_prefix(tab + 1)) {
    out += printable(line.substr(0, tab)) + '\t';
  }
  return shorten(out + printable(ends_with(line, "\r") ? line.substr(0, line.size() - 1) : line), widest_line);
}

// Missing if it cannot be read.
std::optional<TextLines> read_lines(const std::string& path) try {
  constexpr std::size_t largest_file_bytes = 16 << 20;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::istringstream in(read_file(path, largest_file_bytes));
  TextLines lines;
  for (std::string line; std::getline(in, line);) lines.push_back(printable_with_tabs(line));
  return lines;
} catch (const Error&) {
  return std::nullopt;
}

// By line number, those no further than `reach` from a named one. `room` is in bytes, and is negative if they overflow.
PageJson excerpt_of(const TextLines& lines, const std::set<int>& named, int reach, std::int64_t& room) {
  constexpr std::int64_t bytes_for_number = 10;
  PageJson excerpt = PageJson::object();
  for (int number = 1; number <= static_cast<int>(lines.size()) && room >= 0; ++number) {
    const auto near = named.lower_bound(number - reach);
    if (near == named.end() || *near - number > reach) continue;
    const std::string& line = lines[static_cast<std::size_t>(number - 1)];
    room -= static_cast<std::int64_t>(script_safe(PageJson(line).dump()).size()) + bytes_for_number;
    excerpt[std::to_string(number)] = line;
  }
  return excerpt;
}

}  // namespace

std::string script_safe(std::string_view json) {
  std::string out;
  for (const char character : json) {
    if (character == '<') {
      out += "\\u003c";
    } else {
      out += character;
    }
  }
  return out;
}

PageJson PageSources::place_of(const BlamedLine& blamed) {
  constexpr std::size_t widest_place = 120;
  PageJson place = {{"place", shorten(blamed.place, widest_place)}};
  if (blamed.file.empty() || blamed.line <= 0) return place;
  const auto [entry, is_new] = by_path_.try_emplace(blamed.file, files_.size());
  if (is_new) files_.push_back({blamed.file});
  files_[entry->second].named_lines.insert(blamed.line);
  place.update({{"file", entry->second}, {"line", blamed.line}});
  return place;
}

void PageSources::note_modules(const std::vector<Module>& modules) {
  for (const Module& module : modules) built_ns_ = std::max(built_ns_, module.modified_ns);
}

PageJson PageSources::to_json(bool with_text) const {
  PageJson out = PageJson::array();
  std::vector<TextLines> texts;
  for (const File& file : files_) {
    std::optional<TextLines> lines = with_text ? read_lines(file.path) : std::nullopt;
    const std::filesystem::path path = std::filesystem::path(file.path).lexically_normal();
    const char* const why_not =
        with_text ? "This file could not be read when the page was written." : "Source was left out.";
    out.push_back({{"name", printable(path.filename().string())},
                   {"path", printable((with_text ? path : path.filename()).string())},
                   {"note", lines ? "" : why_not}});
    if (lines && built_ns_ != 0 && modification_time_ns(file.path) > built_ns_) {
      out.back()["note"] = "This file is newer than the program, so its lines may have moved.";
    }
    texts.push_back(std::move(lines).value_or(TextLines()));
  }
  for (const int reach : {std::numeric_limits<int>::max(), 20, 3, 0}) {
    auto room = static_cast<std::int64_t>(max_text_bytes);
    for (std::size_t i = 0; i < files_.size(); ++i)
      out[i]["text"] = excerpt_of(texts[i], files_[i].named_lines, reach, room);
    if (room >= 0) break;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (!texts[i].empty()) out[i]["note"] = "Lines are left out to keep the page small.";
    }
  }
  return out;
}

}  // namespace kbudget::detail
