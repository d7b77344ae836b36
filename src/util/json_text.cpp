#include "util/json_text.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// U+F780 to U+F7FF.
bool starts_with_stand_in(std::string_view text) {
  return text.size() >= 3 && starts_with_any(text, {"\xEF\x9E", "\xEF\x9F"});
}

unsigned value_of(char byte) { return static_cast<unsigned char>(byte); }

}  // namespace

std::string to_unicode(std::string_view bytes) {
  std::string out;
  while (!bytes.empty()) {
    const std::size_t length = starts_with_stand_in(bytes) ? 0 : utf8_length(bytes);
    if (length == 0) {
      const unsigned byte = value_of(bytes[0]);
      out += {'\xEF', static_cast<char>(0x9CU | (byte >> 6U)), static_cast<char>(0x80U | (byte & 0x3FU))};
    }
    out += bytes.substr(0, length);
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string from_unicode(std::string_view text) {
  if (text.find('\xEF') == std::string_view::npos) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const bool stands_in = starts_with_stand_in(text);
    out += stands_in ? static_cast<char>(((value_of(text[1]) & 3U) << 6U) | (value_of(text[2]) & 0x3FU)) : text[0];
    text.remove_prefix(stands_in ? 3 : 1);
  }
  return out;
}

}  // namespace kbudget::detail
