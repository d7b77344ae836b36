#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace kbudget::detail {

/// A regular expression over bytes: ECMAScript without back-references and look-around.
///
/// `std::regex` backtracks and recurses once per character, so a long label can hang it or overflow the stack. This
/// one follows all paths at once, in time proportional to the label's length times the pattern's.
class Pattern {
 public:
  static constexpr std::size_t max_length = 1000;
  static constexpr std::size_t max_steps = 4000;
  static constexpr std::size_t max_nesting = 32;

  /// Throws `Error` on bad syntax or past a limit.
  explicit Pattern(std::string_view source);

  [[nodiscard]] bool found_in(std::string_view text) const;

  enum class Operation : std::uint8_t { consume, fork, jump, at_start, at_end, at_boundary, off_boundary };

  struct Step {
    Operation operation = Operation::consume;
    std::ptrdiff_t offset = 1;  ///< From this step to the target of a fork or jump.
    std::bitset<256> bytes{};
  };

 private:
  std::vector<Step> steps_;
};

}  // namespace kbudget::detail
