#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace kbudget::detail {

/// A text in the form that is quickest to compare with a callback's argument: a call to `strcmp` would add a third to
/// the cost of an event.
template <std::size_t MostWords>
class TextWords {
  using Word = std::uint64_t;

 public:
  /// A longer text matches nothing.
  explicit TextWords(std::string_view text) : last_place_(text.size() / sizeof(Word)) {
    // The words from the last on have no terminator, so only a label that goes on can match them.
    words_.fill(~Word{0});
    if (last_place_ >= MostWords) return;
    const std::size_t rest = text.size() % sizeof(Word);
    text.copy(reinterpret_cast<char*>(words_.data()), text.size() - rest);
    text.copy(reinterpret_cast<char*>(&last_), rest, text.size() - rest);
    std::memset(&last_mask_, 0xFF, rest + 1);
  }

  /// Whether `label` is this text and begins on a word, as a `std::string`'s usually does. It reads no word beyond
  /// that with the label's terminator, and ignores the bytes after it.
  [[gnu::no_sanitize("address", "thread")]] bool is_at(const char* label) const {
    using WordOfText [[gnu::may_alias]] = Word;
    if (reinterpret_cast<std::uintptr_t>(label) % sizeof(Word) != 0) return false;
#pragma GCC unroll 16
    for (std::size_t place = 0; place < MostWords; ++place) {
      const Word word = reinterpret_cast<const WordOfText*>(label)[place];
      if (word != words_[place]) return place == last_place_ && (word & last_mask_) == last_;
    }
    return false;
  }

 private:
  std::size_t last_place_;
  Word last_ = 0;
  Word last_mask_ = 0;
  std::array<Word, MostWords> words_{};
};

using LabelWords = TextWords<16>;
using SpaceWords = TextWords<4>;

}  // namespace kbudget::detail
