#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kbudget::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool starts_with(std::string_view text, std::string_view prefix);
bool starts_with_any(std::string_view label, std::initializer_list<std::string_view> prefixes);
bool ends_with(std::string_view text, std::string_view suffix);
bool contains(std::string_view text, std::string_view part);
bool is_digit(char character);
/// A letter, digit or underscore in ASCII, whatever the locale.
bool is_word(char character);
std::string lower_case(std::string_view text);
/// Leaves out empty parts.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Missing unless all of `text` is a decimal number that fits.
std::optional<std::int64_t> to_integer(std::string_view text);

/// The length of the well-formed UTF-8 character that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text);
/// `text` with control codes, invisible direction marks and invalid UTF-8 as C++ escapes: safe on one terminal line.
std::string printable(std::string_view text);
/// A string literal for C++ and for budget files that gives back exactly `text`.
std::string quote(std::string_view text);

/// `text` with each of `marks` as a numeric character reference, which XML, HTML and Markdown read as plain text.
std::string with_references(std::string_view text, std::string_view marks);

/// The number of characters in printable text.
std::size_t width(std::string_view text);
/// Printable text cut in the middle to at most `columns` characters.
std::string shorten(std::string_view text, std::size_t columns);

/// "80 B", "8 KiB", "1.5 MiB".
std::string format_bytes(std::int64_t bytes);
/// "120 ns", "1.5 ms".
std::string format_duration(std::int64_t nanoseconds);
/// "+10", "-1".
std::string format_change(std::int64_t change);
/// "1 rank", "2 ranks".
std::string count_of(std::int64_t count, std::string_view noun);

/// Whether one character was added, left out or changed, or two were swapped.
bool is_one_edit_apart(std::string_view a, std::string_view b);
/// The candidate that takes the fewest edits to become `word`, however many; "" if there is none.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);
/// The candidate that `word` is most likely a slip for, or "".
std::string near_miss(std::string_view word, const std::vector<std::string>& candidates);
/// `; did you mean "fences"?`, or "".
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace kbudget::detail
