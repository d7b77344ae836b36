#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "counting/node_tree.hpp"
#include "counting/visit_waste.hpp"

namespace kbudget::detail {

/// Asks the sanitizer about one thread's copies, fills and initializations, and moves the wasted ones to rows of their
/// own.
class WasteLog {
 public:
  /// An event that has been counted.
  struct Write {
    Node* node = nullptr;
    std::int64_t bytes = 0;
    std::shared_ptr<const CallStack> stack;
    std::vector<std::shared_ptr<WasteTally>> tallies;  ///< Of the visits that it is in.
  };
  /// Is called as soon as a write is known to be wasted, on any thread.
  using Alarm = std::function<void(const Node&, Waste)>;

  WasteLog(NodeTree& tree, Alarm alarm);
  WasteLog(const WasteLog&) = delete;
  WasteLog& operator=(const WasteLog&) = delete;
  ~WasteLog();

  /// Comes before the work. Only a copy has a `from`.
  void begin(Write write, const void* to, const void* from);
  /// The latest write now counts at `node`.
  void move_latest(Node& node);
  /// Counts the answers that have come.
  void collect();

 private:
  struct Answers;
  struct Ticket;

  static void answer(void* ticket, Waste waste);

  NodeTree& tree_;
  std::shared_ptr<Answers> answers_;  ///< The sanitizer may answer after this log is gone.
  std::weak_ptr<Write> latest_;
  std::map<std::pair<const Node*, Waste>, Node*> wasted_nodes_;
};

}  // namespace kbudget::detail
