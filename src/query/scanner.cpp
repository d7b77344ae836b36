#include "query/scanner.hpp"

#include <algorithm>
#include <utility>

#include "kbudget/error.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr std::string_view line_ends = "\r\n";
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_one_of(char character, std::string_view set) { return set.find(character) != std::string_view::npos; }

}  // namespace

Scanner::Scanner(std::string_view text, std::string name)
    : text_(text), name_(std::move(name)), comments_(std::make_shared<std::map<std::size_t, std::string_view>>()) {
  if (starts_with_any(text, {"\xFF\xFE", "\xFE\xFF"})) fail(0, "this file is UTF-16; save it as UTF-8");
}

std::size_t Scanner::position() {
  while (next_ < text_.size()) {
    const std::string_view rest = text_.substr(next_);
    if (rest[0] > '#' && rest[0] <= '~' && rest[0] != '/')
      break;  // As nearly always, since this is asked again and again.
    if (is_one_of(rest[0], " \t\r\n\f\v")) {
      ++next_;
    } else if (starts_with_any(rest, {byte_order_mark, no_break_space})) {
      next_ += utf8_length(rest);
    } else if (starts_with_any(rest, {"#", "//"})) {
      next_ += comments_->emplace(next_, rest.substr(0, rest.find_first_of(line_ends))).first->second.size();
    } else {
      break;
    }
  }
  return next_;
}

std::size_t Scanner::line_of(std::size_t position) const {
  if (position < counted_to_) {
    counted_to_ = 0;
    counted_lines_ = 1;
  }
  for (; counted_to_ < position; ++counted_to_) {
    const std::string_view two = text_.substr(counted_to_, 2);
    if (is_one_of(two[0], line_ends) && two != "\r\n") ++counted_lines_;
  }
  return counted_lines_;
}

std::string Scanner::place_of(std::size_t position) const {
  return printable(name_) + ":" + std::to_string(line_of(position));
}

bool Scanner::at_line_end() {
  return at_end() || text_.substr(last_end_, position() - last_end_).find_first_of(line_ends) != std::string_view::npos;
}

bool Scanner::sees(std::string_view token) { return starts_with(text_.substr(position()), token); }

bool Scanner::sees_text() { return sees("\"") || sees("R\""); }

std::string Scanner::expect_text(const std::string& wanted) {
  if (!sees_text()) fail_expecting(wanted + " in straight double quotes");
  return text();
}

bool Scanner::sees_number() { return !at_end() && (is_digit(text_[next_]) || text_[next_] == '-'); }

bool Scanner::accept(std::string_view token) {
  const bool found = sees(token);
  if (found) advance(token.size());
  return found;
}

void Scanner::expect(std::string_view token, std::string_view why) {
  if (!accept(token)) fail_expecting(quote(token) + " " + std::string(why));
}

std::string Scanner::word(std::string_view also) {
  std::size_t end = position();
  while (end < text_.size() && (is_word(text_[end]) || is_one_of(text_[end], also))) ++end;
  std::string found(text_.substr(next_, end - next_));
  if (!found.empty()) advance(found.size());
  return found;
}

std::string Scanner::text() {
  if (sees("R\"")) return raw_text();
  const std::size_t start = next_++;
  std::string value;
  while (next_ < text_.size() && text_[next_] != '"' && !is_one_of(text_[next_], line_ends)) {
    value += text_[next_] == '\\' ? escaped_byte() : text_[next_++];
  }
  if (text_.substr(next_, 1) != "\"") fail(start, "this text has no closing double quote on its line");
  advance(1);
  return value;
}

std::string Scanner::raw_text() {
  constexpr std::size_t longest_delimiter = 16;
  const std::string_view rest = text_.substr(next_ + 2);
  const std::size_t open = rest.substr(0, longest_delimiter + 1).find('(');
  const std::size_t close =
      open == std::string_view::npos ? open : rest.find(")" + std::string(rest.substr(0, open)) + "\"", open);
  if (close == std::string_view::npos) fail(next_, "this raw text is not closed; write R\"(...)\"");
  advance(close + open + 4);
  return std::string(rest.substr(open + 1, close - open - 1));
}

char Scanner::escaped_byte() {
  constexpr std::string_view letters = "ntrabfv\\\"'?";
  constexpr std::string_view meanings = "\n\t\r\a\b\f\v\\\"'?";
  const std::size_t start = next_++;
  const char first = next_ < text_.size() ? text_[next_] : ' ';
  if (is_one_of(first, letters)) return meanings[letters.find(text_[next_++])];
  const bool hexadecimal = first == 'x';
  const std::string_view digits = hexadecimal ? "0123456789abcdef" : "01234567";
  if (hexadecimal) ++next_;
  std::size_t value = 0;
  std::size_t length = 0;
  for (const char digit : lower_case(text_.substr(next_, hexadecimal ? 2 : 3))) {
    if (!is_one_of(digit, digits)) break;
    value = (value * digits.size()) + digits.find(digit);
    ++length;
  }
  if (length == 0 || value > 0xFF) {
    fail(start, R"(unknown escape; write \\ for a backslash, or use R"(...)" + std::string(")\""));
  }
  next_ += length;
  return static_cast<char>(value);
}

std::int64_t Scanner::number(bool may_be_size) {
  if (!sees_number()) fail_expecting("a whole number");
  const std::size_t start = next_;
  const auto digit_at = [&](std::size_t at) { return at < text_.size() && is_digit(text_[at]); };
  std::string digits(1, text_[next_++]);
  for (; digit_at(next_) || (digit_at(next_ + 1) && is_one_of(text_[next_], "_'")); ++next_) {
    if (digit_at(next_)) digits += text_[next_];
  }
  advance(0);
  if (digit_at(next_ + 1) && is_one_of(text_[next_], ".,eExX ")) {
    fail(start, "write a whole number in digits, such as 1500, 1_500 or 1'500");
  }
  if (starts_with_any(digits, {"0", "-0"}) && digits != "0") {
    fail(start, "leave out the leading 0; C++ would read it as octal");
  }
  std::int64_t value = to_integer(digits).value_or(0);
  if ((value == 0 && digits != "0") || __builtin_mul_overflow(value, unit(may_be_size), &value)) {
    fail(start, "expected a whole number that fits in 63 bits");
  }
  return value;
}

std::int64_t Scanner::unit(bool may_be_size) {
  if (at_line_end()) return 1;
  const std::size_t start = position();
  const std::string name = lower_case(word());
  if (name.empty()) return 1;
  std::int64_t factor = 1;
  for (const char* known : {"b", "kib", "mib", "gib", "tib"}) {
    if (name == known && may_be_size) return factor;
    if (name == known) fail(start, "a unit needs a selector of sizes; add .bytes(), or leave the unit out");
    factor *= 1024;
  }
  fail(start,
       "unexpected " + shorten(quote(name), 40) +
           (may_be_size ? "; the units are B, KiB, MiB, GiB and TiB" : "; start a new line, or a comment with #"));
}

void Scanner::fail(std::size_t position, const std::string& message) const {
  const std::size_t line_start = text_.substr(0, position).find_last_of(line_ends) + 1;
  std::string_view before = text_.substr(line_start, position - line_start);
  if (starts_with(before, byte_order_mark)) before.remove_prefix(byte_order_mark.size());
  throw Error(place_of(position) + ":" + std::to_string(width(before) + 1) + ": " + message);
}

void Scanner::fail_expecting(std::string_view wanted) {
  constexpr std::size_t longest_shown = 20;
  const std::string expectation = "expected " + std::string(wanted) + ", but ";
  if (at_end()) fail(last_end_, expectation + "the text ends");
  const std::string_view rest = text_.substr(next_, longest_shown);
  fail(next_, expectation + "found " + quote(rest.substr(0, rest.find_first_of(line_ends))));
}

void Scanner::advance(std::size_t length) {
  next_ += length;
  last_end_ = next_;
}

}  // namespace kbudget::detail
