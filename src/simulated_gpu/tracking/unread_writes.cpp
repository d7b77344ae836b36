#include "simulated_gpu/tracking/unread_writes.hpp"

#include <utility>

namespace kbudget::detail {

std::vector<UnreadWrites::Parts::Entry> UnreadWrites::parts_in(const ByteSet& bytes) const {
  std::vector<Parts::Entry> found;
  parts_.for_each_in(bytes, [&](const Parts::Entry& part) { found.push_back(part); });
  return found;
}

void UnreadWrites::insert(const ByteSet& bytes, const std::shared_ptr<Write>& write) {
  for (const ByteRange range : bytes) {
    parts_.insert(range, write);
    if (++write->parts > most_parts) {
      drop(*write);
      return;
    }
  }
}

void UnreadWrites::drop(Write& write) {
  if (std::exchange(write.parts, 0) == 0) return;
  for (const Parts::Entry& part : parts_in(write.bounds)) {
    if (part.value.get() == &write) parts_.erase(part.range);
  }
}

void UnreadWrites::add(const ByteSet& bytes, WasteListener listener) {
  lose(bytes, Waste::overwritten);
  insert(bytes, std::make_shared<Write>(Write{bytes.bounds(), 0, false, std::move(listener)}));
}

void UnreadWrites::read(const ByteSet& bytes) {
  for (const Parts::Entry& part : parts_in(bytes)) drop(*part.value);
}

void UnreadWrites::lose(const ByteSet& bytes, Waste how) {
  for (const auto& [range, write] : parts_in(bytes)) {
    if (write->parts == 0) continue;
    parts_.erase(range);
    write->is_partly_overwritten |= how == Waste::overwritten;
    ByteSet rest = range;
    rest.remove(bytes);
    if (--write->parts == 0 && rest.empty()) write->listener(write->is_partly_overwritten ? Waste::overwritten : how);
    insert(rest, write);
  }
}

bool UnreadWrites::holds(Address address, ByteRange& around) const {
  around = around.within(parts_.uniform_around(address));
  return parts_.find(address) != nullptr;
}

}  // namespace kbudget::detail
