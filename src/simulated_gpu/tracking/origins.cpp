#include "simulated_gpu/tracking/origins.hpp"

#include <algorithm>
#include <utility>

#include "simulated_gpu/tracking/per_thread.hpp"
#include "stacks/stack_cache.hpp"

namespace kbudget::detail::tracking {

[[gnu::noinline]] SharedOrigin origin_here(UseKind kind, std::string label, const void* caller) {
  const StackCache::Entry* const entry = per_thread<StackCache>().find(StackCache::own_frame());
  auto stack = entry != nullptr ? entry->stack : std::make_shared<const CallStack>(capture_addresses());
  const std::vector<std::uint64_t>& addresses = stack->addresses;
  if (const auto first = std::find(addresses.begin(), addresses.end(), reinterpret_cast<Address>(caller));
      first != addresses.end()) {
    stack = std::make_shared<const CallStack>(std::vector<std::uint64_t>(first, addresses.end()));
  }
  return std::make_shared<const UseOrigin>(UseOrigin{kind, std::move(label), std::move(stack)});
}

}  // namespace kbudget::detail::tracking
