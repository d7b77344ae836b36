#include "sanitizer/shadow/atomic_order.hpp"

#include <algorithm>

namespace kbudget::detail {

void AtomicOrder::clear() {
  if (nodes_.size() == 1) return;
  nodes_ = std::vector<Node>(1);
  releases_.clear();
  last_writes_ = decltype(last_writes_)();
  search_ = {};
}

Knowledge AtomicOrder::add(Node node) {
  nodes_.push_back(node);
  return static_cast<Knowledge>(nodes_.size() - 1);
}

Knowledge AtomicOrder::join(Knowledge a, Knowledge b) {
  if (a < b) std::swap(a, b);
  if (b == 0 || a == b || nodes_[a].first == b || nodes_[a].second == b) return a;
  return add({a, b});
}

Knowledge AtomicOrder::read(Address variable) const {
  const auto found = last_writes_.empty() ? last_writes_.end() : last_writes_.find(variable);
  return found == last_writes_.end() ? 0 : found->second;
}

void AtomicOrder::write(Address variable, bool depends_on_old, Knowledge known, const Viewpoint* fence) {
  if (known == 0 && fence == nullptr) {
    if (!depends_on_old && !last_writes_.empty()) last_writes_.erase(variable);
    return;
  }
  Knowledge& last = last_writes_[variable];
  if (fence == nullptr && known == last) return;
  // The holder of a lock knows all that its store hides.
  const bool continues = last != 0 && (depends_on_old || known == last || nodes_[known].first == last);
  const auto own = static_cast<Knowledge>(nodes_.size());
  last = add({continues ? last : 0, known, continues ? nodes_[last].series : own});
  if (fence != nullptr) releases_.push_back({order_.here.now, order_.unit(), *fence, own});
}

void AtomicOrder::aim_search(Knowledge root, Knowledge oldest) {
  if (search_.root == root && search_.oldest <= oldest) return;
  search_.oldest = search_.root == root ? 1 : oldest;
  search_.root = root;
  search_.frontier.clear();
  if (search_.latest_by_series.bucket_count() > 64) search_.latest_by_series = decltype(search_.latest_by_series)();
  search_.latest_by_series.clear();
  ++searches_;
  reach(root);
}

void AtomicOrder::reach(Knowledge node) {
  if (node < search_.oldest || nodes_[node].search == searches_) return;
  nodes_[node].search = searches_;
  search_.frontier.push_back(node);
  if (nodes_[node].series == 0) return;
  Knowledge& latest = search_.latest_by_series[nodes_[node].series];
  latest = std::max(latest, node);
}

bool AtomicOrder::has_reached_any(const std::vector<Knowledge>& nodes) const {
  return std::any_of(nodes.begin(), nodes.end(), [&](Knowledge node) {
    const auto latest = search_.latest_by_series.find(nodes_[node].series);
    return latest != search_.latest_by_series.end() && latest->second >= node;
  });
}

// Both the releases that cover the strand and the search go twice as far each time, since the answer is mostly near.
bool AtomicOrder::precedes(Strand strand, Knowledge known, std::size_t effort) {
  if (known == 0) return false;
  const std::int64_t unit = order_.unit_of(strand);
  auto next = std::partition_point(releases_.begin(), releases_.end(),
                                   [&](const Release& it) { return it.written_in < strand; });
  candidates_.clear();
  for (std::size_t steps = 2; steps <= effort; steps *= 2) {
    for (std::size_t i = 0; i < steps && next != releases_.end(); ++i) {
      const Release& release = *next++;
      if (release.unit != unit) {
        if (!order_.is_interleaved()) next = releases_.end();
      } else if (strand <= release.fence.now && order_.precedes_in_unit(strand, release.fence)) {
        candidates_.push_back(release.node);
      }
    }
    if (!candidates_.empty()) {
      aim_search(known, candidates_.front());
      if (has_reached_any(candidates_)) return true;
      for (std::size_t i = 0; i < steps && !search_.frontier.empty(); ++i) {
        const Node node = nodes_[search_.frontier.front()];
        search_.frontier.pop_front();
        reach(node.first);
        reach(node.second);
      }
      if (has_reached_any(candidates_)) return true;
    }
    if (next == releases_.end() && (candidates_.empty() || search_.frontier.empty())) break;
  }
  return false;
}

}  // namespace kbudget::detail
