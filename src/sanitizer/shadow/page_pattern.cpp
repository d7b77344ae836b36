#include "sanitizer/shadow/page_pattern.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace kbudget::detail {

PagePattern::PagePattern(const std::vector<ShadowValue>& values, unsigned shift) : shift_(shift) {
  std::vector<std::uint16_t> indices(values.size());
  std::array<std::uint16_t, 256> guesses{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint16_t& index = guesses[values[i] % guesses.size()];
    if (palette_[index] != values[i]) {
      index = static_cast<std::uint16_t>(std::find(palette_.begin(), palette_.end(), values[i]) - palette_.begin());
      if (index == palette_.size()) palette_.push_back(values[i]);
    }
    indices[i] = index;
  }
  indices_ = std::make_shared<const std::vector<std::uint16_t>>(std::move(indices));

  constexpr std::size_t few = 3;
  std::vector<ByteRun> runs;
  for (Address at = 0; at < page_bytes && runs.size() <= few;) {
    const ByteRun run = run_from(at);
    if (run.value != 0) runs.push_back(run);
    at = run.range.end;
  }
  if (runs.size() <= few) few_runs_ = std::move(runs);
}

std::vector<ShadowValue> PagePattern::values(unsigned shift) const {
  std::vector<ShadowValue> all(page_bytes >> shift);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = palette_[(*indices_)[i >> (shift_ - shift)]];
  return all;
}

ByteRun PagePattern::run_from(Address address) const {
  const std::uint16_t index = index_at(address);
  const auto next = std::find_if(indices_->begin() + static_cast<std::ptrdiff_t>(address % page_bytes >> shift_),
                                 indices_->end(), [&](std::uint16_t it) { return it != index; });
  const Address end = ByteRange::page_at(address).begin + (static_cast<Address>(next - indices_->begin()) << shift_);
  return {{address, end}, palette_[index]};
}

ByteRange PagePattern::trim(ByteRange range) const {
  while (!range.empty() && index_at(range.begin) == 0) range.begin = run_from(range.begin).range.end;
  while (!range.empty() && index_at(range.end - 1) == 0) range.end = (range.end - 1) >> shift_ << shift_;
  return range;
}

PagePattern PagePattern::translated(const std::function<ShadowValue(ShadowValue)>& translate) const {
  PagePattern result = *this;
  std::transform(palette_.begin() + 1, palette_.end(), result.palette_.begin() + 1, translate);
  if (result.few_runs_) {
    for (ByteRun& run : *result.few_runs_) run.value = result.palette_[index_at(run.range.begin)];
  }
  return result;
}

PagePattern PagePattern::moved(Address offset) const {
  const unsigned shift = std::min(shift_, static_cast<unsigned>(__builtin_ctzll(offset | page_bytes)));
  std::vector<ShadowValue> all = values(shift);
  std::rotate(all.begin(), all.end() - static_cast<std::ptrdiff_t>(offset % page_bytes >> shift), all.end());
  return {all, shift};
}

}  // namespace kbudget::detail
