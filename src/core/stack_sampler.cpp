#include "core/stack_sampler.hpp"

namespace kbudget::detail {

void StackSampler::sample(Node& node, std::uint64_t depth) {
  if (node.totals.count >= first_events) node.known_depths |= depth;
  if (++captures_ > max_captures) {
    node.known_depths = ~std::uint64_t{0};
    return;
  }
  const auto [entry, is_new] = stacks_.try_emplace(capture_addresses());
  if (is_new) entry->second = std::make_shared<const CallStack>(CallStack{entry->first, nullptr});
  Totals captured;
  captured.sites.push_back({entry->second, 1});
  node.totals.add(captured);
}

}  // namespace kbudget::detail
