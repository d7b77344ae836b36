#include "util/pattern.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "kbudget/error.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Operation = Pattern::Operation;
using Steps = std::vector<Pattern::Step>;
using Bytes = std::bitset<256>;

Bytes byte_range(unsigned char first, unsigned char last) {
  Bytes bytes;
  for (std::size_t byte = first; byte <= last; ++byte) bytes.set(byte);
  return bytes;
}

Bytes only(char character) { return Bytes().set(static_cast<unsigned char>(character)); }

std::ptrdiff_t length(const Steps& steps) { return static_cast<std::ptrdiff_t>(steps.size()); }

class PatternCompiler {
 public:
  explicit PatternCompiler(std::string_view source) : source_(source), rest_(source) {}

  Steps compile() {
    if (source_.size() > Pattern::max_length) fail("it is longer than 1000 bytes");
    Steps steps = alternatives(0);
    if (!rest_.empty()) fail("a ) has no (");
    return steps;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error("bad pattern " + shorten(quote(source_), 60) + ": " + cause + "; .containing() takes plain text");
  }

  bool accept(std::string_view token) {
    const bool found = starts_with(rest_, token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  char take() {
    if (rest_.empty()) fail("it ends inside a [ or after a \\");
    const char character = rest_.front();
    rest_.remove_prefix(1);
    return character;
  }

  void append(Steps& steps, const Steps& more) const {
    if (steps.size() + more.size() > Pattern::max_steps) fail("its repeats expand to more than 4000 steps");
    steps.insert(steps.end(), more.begin(), more.end());
  }

  // NOLINTBEGIN(misc-no-recursion): no deeper than max_nesting.
  Steps alternatives(std::size_t depth) {
    if (depth > Pattern::max_nesting) fail("its groups nest deeper than 32");
    Steps steps = sequence(depth);
    while (accept("|")) {
      const Steps other = sequence(depth);
      steps.insert(steps.begin(), {Operation::fork, length(steps) + 2});
      steps.push_back({Operation::jump, length(other) + 1});
      append(steps, other);
    }
    return steps;
  }

  Steps sequence(std::size_t depth) {
    Steps steps;
    while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') append(steps, quantified(atom(depth)));
    return steps;
  }

  Steps quantified(const Steps& item) {
    std::size_t least = 0;
    std::optional<std::size_t> most;
    if (accept("+")) {
      least = 1;
    } else if (accept("?")) {
      most = 1;
    } else if (accept("{")) {
      most = least = number();
      if (accept(",")) most = starts_with(rest_, "}") ? std::nullopt : std::optional(number());
      if (!accept("}") || most.value_or(least) < least) fail("a { needs the form {2}, {2,} or {2,5}");
    } else if (!accept("*")) {
      return item;
    }
    accept("?");  // Laziness does not change whether there is a match.
    Steps steps;
    for (std::size_t i = 0; i < most.value_or(least + 1); ++i) {
      if (i >= least) append(steps, {{Operation::fork, length(item) + (most ? 1 : 2)}});
      append(steps, item);
    }
    if (!most) steps.push_back({Operation::jump, -length(item) - 1});
    return steps;
  }

  std::size_t number() {
    if (rest_.empty() || !is_digit(rest_.front())) fail("a { needs the form {2}, {2,} or {2,5}");
    std::size_t value = 0;
    while (!rest_.empty() && is_digit(rest_.front())) {
      value = (value * 10) + static_cast<std::size_t>(take() - '0');
      if (value > Pattern::max_steps) fail("its repeats expand to more than 4000 steps");
    }
    return value;
  }

  Steps atom(std::size_t depth) {
    if (accept("(")) {
      if (!accept("?:") && accept("?")) fail("look-around and flags are not supported");
      Steps group = alternatives(depth + 1);
      if (!accept(")")) fail("a ( has no )");
      return group;
    }
    if (accept("^")) return {{Operation::at_start}};
    if (accept("$")) return {{Operation::at_end}};
    if (accept("\\b")) return {{Operation::at_boundary}};
    if (accept("\\B")) return {{Operation::off_boundary}};
    if (accept(".")) return {{Operation::consume, 1, ~Bytes()}};
    if (accept("[")) return {{Operation::consume, 1, bracket()}};
    if (contains("*+?{", rest_.substr(0, 1))) fail(std::string("nothing comes before a ") + rest_.front());
    return {{Operation::consume, 1, character()}};
  }
  // NOLINTEND(misc-no-recursion)

  Bytes bracket() {
    const bool negated = accept("^");
    Bytes bytes;
    while (!accept("]")) {
      if (accept("[:")) fail("named classes are not supported; write \\d, \\w, \\s or a range");
      const Bytes first = character();
      bytes |= first;
      if (first.count() != 1 || starts_with(rest_, "-]") || !accept("-")) continue;
      const Bytes last = character();
      if (last.count() != 1 || lowest(last) < lowest(first)) fail("a range in [] runs backwards");
      bytes |= byte_range(lowest(first), lowest(last));
    }
    return negated ? ~bytes : bytes;
  }

  static unsigned char lowest(const Bytes& bytes) {
    unsigned char byte = 0;
    while (!bytes.test(byte)) ++byte;
    return byte;
  }

  Bytes character() {
    if (!accept("\\")) return only(take());
    const char escaped = take();
    const Bytes digits = byte_range('0', '9');
    const Bytes words = digits | byte_range('a', 'z') | byte_range('A', 'Z') | only('_');
    const Bytes spaces = byte_range('\t', '\r') | only(' ');
    switch (escaped) {
      case 'd': return digits;
      case 'D': return ~digits;
      case 'w': return words;
      case 'W': return ~words;
      case 's': return spaces;
      case 'S': return ~spaces;
      case 'n': return only('\n');
      case 'r': return only('\r');
      case 't': return only('\t');
      default:
        if (is_word(escaped) && escaped != '_') fail(std::string("\\") + escaped + " is not supported");
        return only(escaped);
    }
  }

  std::string_view source_;
  std::string_view rest_;
};

// Whether a step that consumes nothing lets a path go on to the next step.
bool passes(Operation operation, std::string_view text, std::size_t position) {
  const bool boundary =
      (position > 0 && is_word(text[position - 1])) != (position < text.size() && is_word(text[position]));
  return operation == Operation::fork || (operation == Operation::at_start && position == 0) ||
         (operation == Operation::at_end && position == text.size()) ||
         (operation == Operation::at_boundary && boundary) || (operation == Operation::off_boundary && !boundary);
}

}  // namespace

Pattern::Pattern(std::string_view source) : steps_(PatternCompiler(source).compile()) {}

bool Pattern::found_in(std::string_view text) const {
  std::vector<std::size_t> reached_at(steps_.size(), text.size() + 1);
  std::vector<std::size_t> paths;
  std::vector<std::size_t> advanced;
  for (std::size_t position = 0; position <= text.size(); ++position) {
    paths.push_back(0);
    while (!paths.empty()) {
      const std::size_t index = paths.back();
      paths.pop_back();
      if (index == steps_.size()) return true;
      if (reached_at[index] == position) continue;
      reached_at[index] = position;
      const Step& step = steps_[index];
      if (step.operation == Operation::consume) {
        const bool matches = position < text.size() && step.bytes.test(static_cast<unsigned char>(text[position]));
        if (matches) advanced.push_back(index + 1);
        continue;
      }
      if (step.operation == Operation::fork || step.operation == Operation::jump) {
        paths.push_back(index + static_cast<std::size_t>(step.offset));
      }
      if (passes(step.operation, text, position)) paths.push_back(index + 1);
    }
    paths.swap(advanced);
  }
  return false;
}

}  // namespace kbudget::detail
