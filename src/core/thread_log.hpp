#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/node_tree.hpp"
#include "core/recording.hpp"
#include "core/stack_sampler.hpp"

namespace kbudget::detail {

/// Counts the events of one thread at a time for one recorder.
class ThreadLog final : public Observer {
 public:
  ThreadLog(const RecorderOptions& options, Recording& recording, std::uint32_t number);

  void copy(const Memory& destination, const Memory& source, std::int64_t bytes) noexcept override;
  void fence(const char* label, std::uint32_t device_id) noexcept override;
  void kernel(const char* label, std::uint32_t device_id) noexcept override;
  void allocate(const Memory& memory, std::int64_t bytes) noexcept override;
  void deallocate(const void* address) noexcept override;
  void push_region(const char* label) noexcept override;
  void pop_region() noexcept override;
  void mark(const char* label) noexcept override;
  void mpi_call(const char* name, std::int64_t bytes) noexcept override;
  void end(Span span) noexcept override;

  /// Outermost first.
  [[nodiscard]] std::vector<std::string> open_regions() const;
  /// Goes inside these regions without counting an entry.
  void resume_in(const std::vector<std::string>& regions);
  /// Ends the visits of the open regions.
  void leave_all_regions();
  /// Makes sure that the next thread's stretches between marks do not include this thread's events.
  void hand_over();

  [[nodiscard]] const std::deque<Node>& nodes() const { return tree_.nodes(); }
  /// By name, the current visits included. Cells name nodes by index.
  [[nodiscard]] std::unordered_map<std::string, Visits> visits() const;
  /// Whether an event was lost for lack of room.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  struct OpenSpan {
    Node* node = nullptr;
    std::int64_t start_ns = 0;
  };

  // These return null if there is no room for a new node.
  Node* predicted(std::uint64_t tag, const char* label);
  Node* find(const Arguments& arguments);
  Node* find(std::uint64_t tag, const char* label);
  Node* variant(Node& node, const Node* cause, Node* amends);
  bool has_room();
  void prepare(Node& node);

  void count(Node& node, std::int64_t bytes = 0);
  void inspect(Node& node, std::uint64_t depth);
  void count_span(Span span, Node& node, std::int64_t bytes = 0);
  void unusual_fence(Node& node);
  const Node* cover(const Node& fence);
  void reveal_copy();
  void enter(Node& region);
  void leave();
  void log_entry(const Node& region);
  void start_meters(RegionState& state) const;
  void stop_meters(Node& region) const;

  Node* cursor_;
  Node** guess_;
  Signature signature_;
  FenceOrder& order_;
  bool timed_;
  bool metered_;
  bool logs_entries_ = true;
  bool overflowed_ = false;
  Node* last_global_fence_ = nullptr;
  std::uint64_t signature_after_global_fence_ = 0;
  Node* last_copy_ = nullptr;
  std::int64_t last_copy_bytes_ = 0;
  std::array<OpenSpan, span_count> open_spans_;

  const RecorderOptions& options_;
  Recording& recording_;
  NodeTree tree_;
  StackSampler sampler_;
  VisitAllowance allowance_{VisitSeries::max_rows_stored, VisitSeries::max_rows_stored};
  std::unordered_map<std::string, std::int64_t> region_visits_;
  std::unordered_map<std::string, MarkState> marks_;
  VisitSeries earlier_threads_;
};

}  // namespace kbudget::detail
