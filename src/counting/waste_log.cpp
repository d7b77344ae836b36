#include "counting/waste_log.hpp"

#include <mutex>

#include "counting/sanitizer_events.hpp"

namespace kbudget::detail {

struct WasteLog::Answers {
  std::mutex mutex;
  bool is_open = true;
  Alarm alarm;
  std::vector<std::pair<std::shared_ptr<Write>, Waste>> list;
};

struct WasteLog::Ticket {
  std::shared_ptr<Answers> answers;
  std::shared_ptr<Write> write;
};

WasteLog::WasteLog(NodeTree& tree, Alarm alarm) : tree_(tree), answers_(std::make_shared<Answers>()) {
  answers_->alarm = std::move(alarm);
}

WasteLog::~WasteLog() {
  const std::scoped_lock lock(answers_->mutex);
  answers_->is_open = false;
}

void WasteLog::answer(void* ticket, Waste waste) {
  const std::unique_ptr<Ticket> owned(static_cast<Ticket*>(ticket));
  Answers& answers = *owned->answers;
  const std::scoped_lock lock(answers.mutex);
  if (!answers.is_open) return;
  if (waste != Waste::none && answers.alarm) answers.alarm(*owned->write->node, waste);
  answers.list.emplace_back(std::move(owned->write), waste);
}

void WasteLog::begin(Write write, const void* to, const void* from) {
  collect();
  const Event& event = write.node->event;
  // A program can do nothing about the Views that Kokkos keeps for itself.
  if (write.bytes == 0 || to == from || is_kokkos_own_view(event.label)) return;
  for (const auto& tally : write.tallies) ++tally->undecided;
  const auto kept = std::make_shared<Write>(std::move(write));
  latest_ = kept;
  begin_tracked_write(to, from, kept->bytes, event.kind == Kind::initialization, new Ticket{answers_, kept}, answer);
}

void WasteLog::move_latest(Node& node) {
  const std::scoped_lock lock(answers_->mutex);
  if (const auto write = latest_.lock(); write && write->node == node.reclassifies) write->node = &node;
}

void WasteLog::collect() {
  std::unique_lock lock(answers_->mutex);
  const auto answered = std::exchange(answers_->list, {});
  lock.unlock();
  for (const auto& [write, waste] : answered) {
    for (const auto& tally : write->tallies) --tally->undecided;
    if (waste == Waste::none) continue;
    Node*& node = wasted_nodes_[{write->node, waste}];
    if (node == nullptr) {
      Event event = write->node->event;
      event.waste = waste;
      node = &tree_.add_unlisted(*write->node->parent, std::move(event));
      node->reclassifies = write->node;
    }
    ++node->totals.count;
    node->totals.bytes += write->bytes;
    if (write->stack) ++node->totals.site(write->stack).hits;
    for (const auto& tally : write->tallies) {
      ++tally->by_node[node->index].count;
      tally->by_node[node->index].bytes += write->bytes;
    }
  }
}

}  // namespace kbudget::detail
