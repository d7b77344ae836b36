#include "util/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace kbudget::detail {
namespace {

unsigned byte_at(std::string_view text, std::size_t index) { return static_cast<unsigned char>(text[index]); }

bool is_continuation(char character) { return (static_cast<unsigned char>(character) & 0xC0U) == 0x80U; }

unsigned code_point(std::string_view character) {
  unsigned code = byte_at(character, 0) & (character.size() == 1 ? 0x7FU : 0xFFU >> (character.size() + 1));
  for (std::size_t i = 1; i < character.size(); ++i) code = (code << 6U) | (byte_at(character, i) & 0x3FU);
  return code;
}

bool is_hidden(unsigned code) {
  const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return control || reorders || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

// Octal, because a hexadecimal escape in C++ would swallow the digits after it.
void append_escape(std::string& out, unsigned byte) {
  out += '\\';
  if (byte == '\n' || byte == '\t' || byte == '\r') {
    out += "tn??r"[byte - '\t'];
    return;
  }
  for (const unsigned shift : {6U, 3U, 0U}) out += static_cast<char>('0' + ((byte >> shift) & 7U));
}

std::string escape(std::string_view text, std::string_view backslashed) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    if (length == 0 || is_hidden(code_point(character))) {
      for (std::size_t i = 0; i < character.size(); ++i) append_escape(out, byte_at(character, i));
    } else {
      if (backslashed.find(character[0]) != std::string_view::npos) out += '\\';
      out += character;
    }
    text.remove_prefix(character.size());
  }
  return out;
}

template <std::size_t Count>
std::string format_scaled(std::int64_t amount, double step, const std::array<const char*, Count>& units) {
  double value = std::abs(static_cast<double>(amount));
  std::size_t unit = 0;
  for (; value >= step && unit + 1 < Count; ++unit) value /= step;
  const long long tenths = value < 100 ? std::llround(value * 10) : std::llround(value) * 10;
  const std::string fraction = tenths % 10 == 0 ? "" : "." + std::to_string(tenths % 10);
  return (amount < 0 ? "-" : "") + std::to_string(tenths / 10) + fraction + " " + units[unit];
}

constexpr std::size_t longest_compared = 200;

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

bool starts_with(std::string_view text, std::string_view prefix) { return text.substr(0, prefix.size()) == prefix; }

bool starts_with_any(std::string_view label, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return starts_with(label, prefix); });
}

bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool is_digit(char character) { return character >= '0' && character <= '9'; }

bool is_word(char character) {
  return is_digit(character) || character == '_' || (character >= 'a' && character <= 'z') ||
         (character >= 'A' && character <= 'Z');
}

std::string lower_case(std::string_view text) {
  std::string out(text);
  for (char& character : out) {
    if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
  }
  return out;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) out += separator;
    out += parts[i];
  }
  return out;
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::size_t utf8_length(std::string_view text) {
  const unsigned lead = byte_at(text, 0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  const std::string_view character = text.substr(0, length);
  if (character.size() < length || !std::all_of(character.begin() + 1, character.end(), is_continuation)) return 0;
  const unsigned code = code_point(character);
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF ? 0 : length;
}

std::string printable(std::string_view text) { return escape(text, ""); }

std::string quote(std::string_view text) { return '"' + escape(text, "\"\\") + '"'; }

std::string with_references(std::string_view text, std::string_view marks) {
  std::string out;
  for (const char character : text) {
    out += contains(marks, {&character, 1}) ? "&#" + std::to_string(static_cast<int>(character)) + ";"
                                            : std::string(1, character);
  }
  return out;
}

std::size_t width(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_continuation));
}

std::string shorten(std::string_view text, std::size_t columns) {
  if (width(text) <= columns) return std::string(text);
  const std::size_t kept = std::max<std::size_t>(columns, 5) - 3;
  std::size_t head = 0;
  std::size_t tail = text.size();
  for (std::size_t i = 0; i < kept - (kept / 2); ++i) {
    for (++head; head < text.size() && is_continuation(text[head]);) ++head;
  }
  for (std::size_t i = 0; i < kept / 2 && tail > head; ++i) {
    for (--tail; tail > head && is_continuation(text[tail]);) --tail;
  }
  return std::string(text.substr(0, head)) + "..." + std::string(text.substr(tail));
}

std::string format_bytes(std::int64_t bytes) {
  return format_scaled(bytes, 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB", "PiB"});
}

std::string format_duration(std::int64_t nanoseconds) {
  return format_scaled(nanoseconds, 1000, std::array{"ns", "us", "ms", "s"});
}

std::string format_change(std::int64_t change) { return (change > 0 ? "+" : "") + std::to_string(change); }

std::string count_of(std::int64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

bool is_one_edit_apart(std::string_view a, std::string_view b) {
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  return a.size() <= 2 && b.size() <= 2 && edit_distance(a, b) == 1;
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  std::string best;
  std::size_t best_distance = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::size_t distance =
        edit_distance(word.substr(0, longest_compared), std::string_view(candidate).substr(0, longest_compared));
    if (distance < best_distance) best = candidate;
    best_distance = std::min(best_distance, distance);
  }
  return best;
}

std::string near_miss(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string wanted = lower_case(word.substr(0, longest_compared));
  const std::size_t tolerance = std::clamp<std::size_t>(wanted.size() / 3, 1, 3);
  std::string best;
  std::size_t best_distance = tolerance + 2;
  for (const std::string& candidate : candidates) {
    const std::string offered = lower_case(std::string_view(candidate).substr(0, longest_compared));
    const std::size_t shorter = std::min(wanted.size(), offered.size());
    const std::size_t gap = std::max(wanted.size(), offered.size()) - shorter;
    std::size_t distance = gap > tolerance ? gap : edit_distance(wanted, offered);
    if (distance > tolerance) {
      if (shorter < 3 || (!contains(wanted, offered) && !contains(offered, wanted))) continue;
      distance = tolerance + 1;
    }
    if (distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string best = near_miss(word, candidates);
  return best.empty() ? "" : "; did you mean " + quote(best) + "?";
}

}  // namespace kbudget::detail
