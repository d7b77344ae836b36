#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace kbudget::detail {

/// Reads the words, numbers and texts of a budget file, past white space and comments.
class Scanner {
 public:
  /// `text` must outlive the scanner. `name` starts each error.
  Scanner(std::string_view text, std::string name);

  /// Where the next token starts.
  std::size_t position();
  /// Where the last token ended.
  [[nodiscard]] std::size_t last_end() const { return last_end_; }
  [[nodiscard]] std::size_t line_of(std::size_t position) const;
  /// "cg.budget:7".
  [[nodiscard]] std::string place_of(std::size_t position) const;
  /// Those that were passed so far, each whole, with where it starts.
  [[nodiscard]] const std::map<std::size_t, std::string_view>& comments() const { return *comments_; }
  bool at_end() { return position() == text_.size(); }
  /// Whether a line or the file ends before the next token.
  bool at_line_end();

  void skip_to(std::size_t position) { next_ = last_end_ = position; }

  bool sees(std::string_view token);
  bool sees_text();
  bool sees_number();
  bool accept(std::string_view token);
  void expect(std::string_view token, std::string_view why);

  /// Letters, digits, underscores and the characters in `also`. Empty if there are none.
  std::string word(std::string_view also = "");
  /// A C++ string literal, raw or not.
  std::string text();
  /// The same, but if there is none the error says that `wanted` needs quotes.
  std::string expect_text(const std::string& wanted);
  /// A whole number with optional separators, and a unit of size if `may_be_size`.
  std::int64_t number(bool may_be_size);

  /// Throws `Error` with the file, line and column.
  [[noreturn]] void fail(std::size_t position, const std::string& message) const;
  /// `expected ..., but found "x"`, at the next token.
  [[noreturn]] void fail_expecting(std::string_view wanted);

 private:
  void advance(std::size_t length);
  std::string raw_text();
  char escaped_byte();
  std::int64_t unit(bool may_be_size);

  std::string_view text_;
  std::string name_;
  std::size_t next_ = 0;
  std::size_t last_end_ = 0;
  std::shared_ptr<std::map<std::size_t, std::string_view>> comments_;  ///< A copy that looks ahead shares them.
  mutable std::size_t counted_to_ = 0;
  mutable std::size_t counted_lines_ = 1;
};

}  // namespace kbudget::detail
