#include "sanitizer/instrumentation/arrivals.hpp"

#include <map>
#include <utility>

#include "sanitizer/instrumentation/per_thread.hpp"
#include "sanitizer/locked_checker.hpp"
#include "sanitizer/shadow/poison.hpp"

namespace kbudget::detail::sanitizer {
namespace {

struct Arrived {
  ByteMap bytes;
};

// Under the checker's lock.
std::map<std::uint64_t, ByteMap>& expected() {
  static auto* const by_request = new std::map<std::uint64_t, ByteMap>;
  return *by_request;
}

}  // namespace

void expect_arrival(std::uint64_t request, const ByteMap& bytes) {
  if (!bytes.empty()) (request == 0 ? per_thread<Arrived>().bytes : expected()[request]).add(bytes);
}

void note_arrival(std::uint64_t request) {
  const LockedChecker locked;
  if (const auto arrived = expected().extract(request)) per_thread<Arrived>().bytes.add(arrived.mapped());
}

void look_at_arrivals() {
  if (per_thread<Arrived>().bytes.empty()) return;
  const ByteMap arrived = std::exchange(per_thread<Arrived>().bytes, {});
  LockedChecker locked;
  std::vector<ByteRange> unwritten;
  // Only a View is sure to be there still.
  for_each_part(locked.peek().shadow.allocations, arrived, {}, [&](const MemoryPart& part) {
    if (part.allocation == nullptr) return;
    for (ByteRange rest = part.range; const auto run = arrived.first_in(rest); rest.begin = run->range.end) {
      for (const ByteRange words : poison::words_in(run->range)) unwritten.push_back(words);
    }
  });
  if (unwritten.empty()) return;
  const ByteMap bytes(unwritten, 1);
  locked.watch(bytes);
  locked.change().shadow.unwritten.add(bytes);
}

}  // namespace kbudget::detail::sanitizer
