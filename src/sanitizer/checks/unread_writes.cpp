#include "sanitizer/checks/unread_writes.hpp"

#include <tuple>
#include <utility>

namespace kbudget::detail {

std::set<ShadowValue> UnreadWrites::writes_in(const ByteMap& bytes) const {
  std::set<ShadowValue> numbers;
  std::ignore = unread_.first_meeting(bytes, bytes.bounds(), [&](ShadowValue number, ShadowValue /*theirs*/) {
    numbers.insert(number);
    return false;
  });
  return numbers;
}

void UnreadWrites::add(const ByteMap& bytes, WasteListener listener) {
  lose(bytes, Waste::overwritten);
  if (bytes.empty()) return;
  do ++last_number_;
  while (last_number_ == 0 || writes_.count(last_number_) != 0);
  writes_.emplace(last_number_, Write{bytes.bounds(), std::move(listener)});
  unread_.add(bytes.with_value(last_number_));
}

void UnreadWrites::read(const ByteMap& bytes) {
  for (const ShadowValue number : writes_in(bytes)) unread_.remove(writes_.extract(number).mapped().bounds, number);
}

void UnreadWrites::lose(const ByteMap& bytes, Waste how) {
  const std::set<ShadowValue> numbers = writes_in(bytes);
  if (!numbers.empty()) unread_.remove(bytes);
  for (const ShadowValue number : numbers) {
    Write& write = writes_.at(number);
    write.is_partly_overwritten |= how == Waste::overwritten;
    if (const auto left = unread_.first_meeting({write.bounds, number}, write.bounds, std::equal_to<>())) {
      write.bounds.begin = left->address;
    } else {
      write.listener(write.is_partly_overwritten ? Waste::overwritten : how);
      writes_.erase(number);
    }
  }
}

}  // namespace kbudget::detail
