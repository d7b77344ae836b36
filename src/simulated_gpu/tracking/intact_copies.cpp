#include "simulated_gpu/tracking/intact_copies.hpp"

#include <algorithm>
#include <cstring>

namespace kbudget::detail {

bool IntactCopies::covers(ByteRange to, ByteRange from) const {
  return std::any_of(copies_.begin(), copies_.end(), [&](const Copy& copy) {
    return copy.to.contains(to) && from.begin - copy.from.begin == to.begin - copy.to.begin;
  });
}

void IntactCopies::add(ByteRange to, ByteRange from) {
  const auto is_same = [&](const Copy& copy) { return copy.to == to && copy.from == from; };
  if (to.empty() || to.overlaps(from) || std::any_of(copies_.begin(), copies_.end(), is_same)) return;
  if (copies_.size() == capacity) copies_.pop_front();
  copies_.push_back({to, from});
}

void IntactCopies::invalidate(const ByteSet& written) {
  if (written.empty()) return;
  const auto is_written = [&](const Copy& copy) { return written.overlaps(copy.to) || written.overlaps(copy.from); };
  copies_.erase(std::remove_if(copies_.begin(), copies_.end(), is_written), copies_.end());
}

bool IntactCopies::is_repeated_by(ByteRange to, ByteRange from) const {
  // NOLINTNEXTLINE(readability-suspicious-call-argument)
  return !to.empty() && (covers(to, from) || covers(from, to)) && std::memcmp(to.data(), from.data(), to.size()) == 0;
}

bool IntactCopies::overlaps(ByteRange range) const {
  return std::any_of(copies_.begin(), copies_.end(),
                     [&](const Copy& copy) { return copy.to.overlaps(range) || copy.from.overlaps(range); });
}

bool IntactCopies::holds(Address address, ByteRange& around) const {
  const auto meets = [&](ByteRange side) {
    around = around.within(side.uniform_around(address));
    return side.contains(address);
  };
  return std::any_of(copies_.begin(), copies_.end(),
                     [&](const Copy& copy) { return meets(copy.to) || meets(copy.from); });
}

}  // namespace kbudget::detail
