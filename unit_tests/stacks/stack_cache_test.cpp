#include "stacks/stack_cache.hpp"

#include <map>
#include "support/expectations.hpp"

using namespace kbudget;

namespace {

detail::StackCache stack_cache;  // NOLINT(bugprone-throwing-static-initialization)

// The cached stack, which must be what a full unwind gives.
[[gnu::noinline]] const detail::CallStack* checked_stack() {
  const detail::StackCache::Entry* entry = stack_cache.find(detail::StackCache::own_frame());
  const std::vector<std::uint64_t> unwound = detail::capture_addresses();
  const std::vector<std::uint64_t>& cached = entry->stack->addresses;
  const auto compared = static_cast<long>(std::min<std::size_t>(cached.size(), 20));
  EXPECT_NE(std::search(unwound.begin(), unwound.end(), cached.begin(), cached.begin() + compared), unwound.end());
  return entry->stack.get();
}

// Each bit of `path` picks one of two lines, in frames of the same size.
[[gnu::noinline]] const detail::CallStack* descend(unsigned path, int depth) {  // NOLINT(misc-no-recursion)
  if (depth == 0) return checked_stack();
  const detail::CallStack* volatile stack = nullptr;
  if ((path & 1U) == 0) stack = descend(path >> 1U, depth - 1);
  if ((path & 1U) != 0) stack = descend(path >> 1U, depth - 1);
  return stack;
}

}  // namespace

TEST(StackCache, UnwindsEachStackOnceAndNeverMistakesIt) {
  std::map<unsigned, const detail::CallStack*> by_path;
  std::set<std::uint64_t> keys;
  for (unsigned i = 0; i < 500; ++i) {
    const unsigned path = (i * 7) % 32;
    const detail::CallStack* stack = descend(path, 5);
    EXPECT_EQ(by_path.try_emplace(path, stack).first->second, stack);
    keys.insert(stack->key);
  }
  EXPECT_EQ(keys.size(), 32U);
}
