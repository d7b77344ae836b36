#include "findings/source_text.hpp"

#include <filesystem>
#include <sstream>

#include "kbudget/error.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

std::optional<SourceText> read_source(const std::string& path) try {
  constexpr std::size_t largest_file_bytes = 16 << 20;
  std::error_code ignored;
  if (!starts_with(path, "/") || !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  const std::string text = read_file(path, largest_file_bytes);
  std::istringstream in(text.substr(starts_with(text, byte_order_mark) ? byte_order_mark.size() : 0));
  SourceText lines;
  for (std::string line; std::getline(in, line);)
    lines.push_back(line.substr(0, line.size() - (ends_with(line, "\r") ? 1 : 0)));
  return lines;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace kbudget::detail
