#include "sanitizer/checks/repeated_copies.hpp"

#include <map>

#include "sanitizer/shadow/memory_values.hpp"

namespace kbudget::detail {

bool RepeatedCopies::covers(ByteRange to, ByteRange from) const {
  return targets_.any_in(to, [&](ByteRange target, Copies::iterator copy) {
    return target.contains(to) && from.begin - copy->from.begin == to.begin - target.begin;
  });
}

void RepeatedCopies::add(ByteRange to, ByteRange from) {
  const auto is_same = [&](ByteRange target, Copies::iterator copy) { return target == to && copy->from == from; };
  if (to.empty() || to.overlaps(from) || targets_.any_in(to, is_same)) return;
  const auto copy = intact_.insert(intact_.end(), {to, from});
  copy->as_target = targets_.insert(to, copy);
  copy->as_source = sources_.insert(from, copy);
}

void RepeatedCopies::write(const ByteMap& bytes) {
  if (intact_.empty()) return;
  for (const ByteRange extent : bytes.extents()) {
    std::map<const Copy*, Copies::iterator> spoilt;
    const auto spoil = [&](Copies::iterator copy) {
      if (bytes.overlaps(copy->to) || bytes.overlaps(copy->from)) spoilt.emplace(&*copy, copy);
    };
    targets_.for_each_in(extent, spoil);
    sources_.for_each_in(extent, spoil);
    for (const auto& [address, copy] : spoilt) {
      targets_.erase(copy->as_target);
      sources_.erase(copy->as_source);
      intact_.erase(copy);
    }
  }
}

void RepeatedCopies::forget(ByteRange freed) {
  write(freed);
  possible_results_.remove(freed);
}

bool RepeatedCopies::is_repeat(ByteRange to, ByteRange from) {
  if (possible_results_.overlaps(from)) write(from);
  possible_results_.remove(from);
  possible_results_.remove(to);
  // NOLINTNEXTLINE(readability-suspicious-call-argument)
  return !from.empty() && (covers(to, from) || covers(from, to)) && has_same_values(to, from.begin);
}

bool RepeatedCopies::holds(Address address, ByteRange& around) const {
  const auto meets = [&](ByteRange side, Copies::iterator /*copy*/) {
    around = around.within(side.uniform_around(address));
    return side.contains(address);
  };
  return targets_.any_in(around, meets) || sources_.any_in(around, meets);
}

}  // namespace kbudget::detail
