#include "stacks/stack_cache.hpp"

#include <alloca.h>

#include <csignal>
#include <functional>
#include <map>
#include <set>

#include "support/expectations.hpp"

using namespace kbudget;

namespace {

detail::StackCache stack_cache;  // NOLINT(bugprone-throwing-static-initialization)

// The cached stack, which must be what a full unwind gives.
[[gnu::noinline]] const detail::CallStack* checked_stack() {
  const detail::StackCache::Entry* entry = stack_cache.find(detail::StackCache::own_frame());
  EXPECT_TRUE(entry->is_current(detail::StackCache::own_frame()));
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

using CacheEntry = detail::StackCache::Entry;

[[gnu::noinline]] const CacheEntry* entry_here(detail::StackCache& cache) {
  const CacheEntry* volatile entry = cache.find(detail::StackCache::own_frame());
  return entry;
}

// The same stack for any `bytes`, with its words in other places.
[[gnu::noinline]] const CacheEntry* entry_below(detail::StackCache& cache, std::size_t bytes) {
  *static_cast<volatile char*>(alloca(bytes + 1)) = 0;
  const CacheEntry* volatile entry = entry_here(cache);
  return entry;
}

// Each digit of `path` in base 4 picks a line.
// NOLINTNEXTLINE(misc-no-recursion)
[[gnu::noinline]] const CacheEntry* entry_of_path(detail::StackCache& cache, std::size_t path, int digits = 9) {
  if (digits == 0) return entry_here(cache);
  const CacheEntry* volatile entry = nullptr;
  if (path % 4 == 0) entry = entry_of_path(cache, path / 4, digits - 1);
  if (path % 4 == 1) entry = entry_of_path(cache, path / 4, digits - 1);
  if (path % 4 == 2) entry = entry_of_path(cache, path / 4, digits - 1);
  if (path % 4 == 3) entry = entry_of_path(cache, path / 4, digits - 1);
  return entry;
}

// Runs `work` in a signal handler that has a stack of its own.
void in_signal_handler(const std::function<void()>& work) {
  static const std::function<void()>* pending = nullptr;
  pending = &work;
  std::vector<char> memory(std::size_t{1} << 20U);
  stack_t stack{};
  stack.ss_sp = memory.data();
  stack.ss_size = memory.size();
  stack_t earlier_stack{};
  ASSERT_EQ(sigaltstack(&stack, &earlier_stack), 0);
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { (*pending)(); };
  action.sa_flags = SA_ONSTACK;
  struct sigaction earlier_action{};
  sigaction(SIGUSR1, &action, &earlier_action);
  std::raise(SIGUSR1);
  sigaction(SIGUSR1, &earlier_action, nullptr);
  sigaltstack(&earlier_stack, nullptr);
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

TEST(StackCache, KeepsOneEntryForAStackThatItMustAlwaysUnwind) {
  detail::StackCache cache;
  std::set<const CacheEntry*> entries;
  in_signal_handler([&] {
    for (std::size_t i = 0; i <= detail::StackCache::max_unwinds; ++i) entries.insert(entry_of_path(cache, i % 2, 1));
  });
  ASSERT_EQ(entries.count(nullptr), 0U);
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ((*entries.begin())->frame, nullptr);
  EXPECT_NE((*entries.begin())->stack->addresses, (*entries.rbegin())->stack->addresses);
  EXPECT_NE(entry_here(cache), nullptr);
}

TEST(StackCache, KeepsFewEntriesForAStackThatMoves) {
  constexpr std::size_t places = 20'000;
  detail::StackCache cache;
  std::set<const CacheEntry*> entries;
  std::set<const detail::CallStack*> stacks;
  for (std::size_t i = 0; i < 2 * places; ++i) {
    const CacheEntry* entry = entry_below(cache, 16 * (i % places));
    ASSERT_NE(entry, nullptr);
    entries.insert(entry);
    stacks.insert(entry->stack.get());
  }
  EXPECT_EQ(stacks.size(), 1U);
  EXPECT_LT(entries.size(), places);
  EXPECT_NE(entry_here(cache)->frame, nullptr);
}

TEST(StackCache, RefusesOnlyNewStacksPastItsLimit) {
  constexpr std::size_t limit = detail::StackCache::max_unwinds;
  detail::StackCache cache;
  std::vector<const CacheEntry*> entries;
  in_signal_handler([&] {
    for (std::size_t i = 0; i <= limit + 1; ++i) entries.push_back(entry_of_path(cache, i % (limit + 1)));
  });
  ASSERT_EQ(entries.size(), limit + 2);
  EXPECT_EQ(std::count(entries.begin(), entries.end(), nullptr), 1);
  EXPECT_EQ(entries[limit], nullptr);
  EXPECT_EQ(entries[limit + 1], entries[0]);
}
