#include "sanitizer/shadow/page_pattern.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace kbudget::detail {

std::uint16_t PagePattern::index_of(ShadowValue value) {
  const auto index = static_cast<std::uint16_t>(std::find(palette_.begin(), palette_.end(), value) - palette_.begin());
  if (index == palette_.size()) palette_.push_back(value);
  return index;
}

PagePattern::PagePattern(const std::vector<ShadowValue>& values, unsigned shift) : shift_(shift) {
  std::vector<std::uint16_t> indices(values.size());
  std::array<std::pair<ShadowValue, std::uint16_t>, 256> known{};
  std::transform(values.begin(), values.end(), indices.begin(), [&](ShadowValue value) {
    auto& entry = known[value % known.size()];
    if (entry.first != value) entry = {value, index_of(value)};
    return entry.second;
  });
  set_indices(std::move(indices));
}

PagePattern::PagePattern(const PagePattern& a, const PagePattern& b,
                         const std::function<ShadowValue(ShadowValue, ShadowValue)>& of)
    : shift_(std::min(a.shift_, b.shift_)) {
  constexpr std::uint16_t unknown = 0xFFFF;
  const std::size_t columns = b.palette_.size();
  std::vector<std::uint16_t> by_pair(a.palette_.size() * columns, unknown);
  std::vector<std::uint16_t> indices(page_bytes >> shift_);
  const std::uint16_t* const of_a = a.indices_->data();
  const std::uint16_t* const of_b = b.indices_->data();
  const unsigned a_shift = a.shift_ - shift_;
  const unsigned b_shift = b.shift_ - shift_;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::size_t row = of_a[i >> a_shift];
    const std::size_t column = of_b[i >> b_shift];
    std::uint16_t& index = by_pair[(row * columns) + column];
    if (index == unknown) index = index_of(of(a.palette_[row], b.palette_[column]));
    indices[i] = index;
  }
  set_indices(std::move(indices));
}

void PagePattern::set_indices(std::vector<std::uint16_t> indices) {
  indices_ = std::make_shared<const std::vector<std::uint16_t>>(std::move(indices));
  constexpr std::size_t few = 3;
  std::vector<ByteRun> runs;
  for (Address at = 0; at < page_bytes && runs.size() <= few;) {
    const ByteRun run = run_from(at);
    if (run.value != 0) runs.push_back(run);
    at = run.range.end;
  }
  few_runs_ = runs.size() <= few ? std::optional(std::move(runs)) : std::nullopt;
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
  PagePattern result = *this;
  result.shift_ = std::min(shift_, static_cast<unsigned>(__builtin_ctzll(offset | page_bytes)));
  std::vector<std::uint16_t> indices = *indices_;
  if (result.shift_ < shift_) {
    indices.resize(page_bytes >> result.shift_);
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = index_at(i << result.shift_);
  }
  const auto steps = static_cast<std::ptrdiff_t>(offset % page_bytes >> result.shift_);
  std::rotate(indices.begin(), indices.end() - steps, indices.end());
  result.set_indices(std::move(indices));
  return result;
}

}  // namespace kbudget::detail
