#include "core/thread_log.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kbudget::detail {
namespace {

void add_time(Totals& totals, std::int64_t start_ns) {
  const std::int64_t duration_ns = clock_ns() - start_ns;
  totals.time_ns += duration_ns;
  totals.longest_ns = std::max(totals.longest_ns, duration_ns);
}

Table table_with_path_to(const Node& node) {
  std::vector<const Node*> path;
  for (const Node* it = &node; it->parent != nullptr; it = it->parent) path.push_back(it);
  Table table;
  RowIndex region = top_level;
  for (auto it = path.rbegin(); it != path.rend(); ++it) {
    Event event = (*it)->event;
    event.region = region;
    region = table.find_or_add(std::move(event));
  }
  return table;
}

}  // namespace

ThreadLog::ThreadLog(const RecorderOptions& options, Recording& recording, std::uint32_t number)
    : order_(recording.order),
      timed_(options.timing != Timing::off),
      metered_(timed_ || !options.meters.empty()),
      options_(options),
      recording_(recording),
      tree_(number) {
  cursor_ = &tree_.root();
  guess_ = &cursor_->next;
}

// Programs repeat themselves, so the node that came next last time spares almost every event a hash.
[[gnu::always_inline]] inline Node* ThreadLog::predicted(std::uint64_t tag, const char* label) {
  Node* guess = *guess_;
  if (guess->tag == tag && guess->parent == cursor_ && std::strcmp(guess->event.label.c_str(), label) == 0) {
    return guess;
  }
  return find(tag, label);
}

[[gnu::always_inline]] inline void ThreadLog::count(Node& node, std::int64_t bytes) {
  *guess_ = &node;
  guess_ = &node.next;
  ++node.totals.count;
  node.totals.bytes += bytes;
  signature_.count += node.salt;
  signature_.bytes += node.salt * static_cast<std::uint64_t>(bytes);
  const std::uint64_t depth = StackSampler::depth_bit();
  if ((node.known_depths & depth) == 0) inspect(node, depth);
}

[[gnu::always_inline]] inline void ThreadLog::count_span(Span span, Node& node, std::int64_t bytes) {
  count(node, bytes);
  if (timed_) open_spans_[static_cast<std::size_t>(span)] = {&node, clock_ns()};
}

[[gnu::always_inline]] inline void ThreadLog::enter(Node& region) {
  RegionState& state = *region.region;
  cursor_ = &region;
  state.visit = ++*state.visits_of_name;
  state.series.begin(signature_);
}

[[gnu::always_inline]] inline void ThreadLog::leave() {
  Node& region = *cursor_;
  RegionState& state = *region.region;
  cursor_ = region.parent;
  guess_ = &state.next_after;
  state.series.end(state.visit, signature_, region, allowance_);
}

void ThreadLog::copy(const Memory& destination, const Memory& source, std::int64_t bytes) noexcept {
  const std::uint64_t tag = Arguments::make_tag(Kind::copy, destination.address == source.address ? 1 : 0);
  const Arguments arguments{tag, destination.label, destination.space, source.label, source.space};
  Node* node = *guess_;
  node = node->parent == cursor_ && arguments.match(*node) ? node->plain : find(arguments);
  if (node == nullptr) return;
  last_copy_ = node;
  last_copy_bytes_ = bytes;
  order_.launch_copy(*node);
  count_span(Span::copy, *node, bytes);
}

void ThreadLog::fence(const char* label, std::uint32_t device_id) noexcept {
  Node* node = predicted(Arguments::make_tag(Kind::fence, device_id), label);
  if (node == nullptr) return;
  if (node->role != FenceRole::ordinary || node->event.instance == 0) {
    unusual_fence(*node);
    return;
  }
  const Node* earlier = order_.fence_instance(*node->lane, *node->plain);
  if (node->cause != earlier) node = variant(*node, earlier, nullptr);
  if (node != nullptr) count_span(Span::fence, *node);
}

// Any fence but an ordinary one on an instance.
[[gnu::noinline]] void ThreadLog::unusual_fence(Node& node) {
  if (node.role == FenceRole::for_tool) return;
  const Event& event = node.plain->event;
  // One Kokkos::fence() arrives once for each backend: the same label, with nothing in between.
  const bool continues = event.instance == 0 && last_global_fence_ != nullptr &&
                         (last_global_fence_->event.backends & event.backends) == 0 &&
                         signature_after_global_fence_ == signature_.count && last_global_fence_->parent == cursor_ &&
                         last_global_fence_->event.label == event.label;
  Node* amends = continues ? last_global_fence_ : nullptr;
  const Node* cause = continues ? nullptr : cover(*node.plain);
  Node* counted = node.cause == cause && node.amends == amends ? &node : variant(node, cause, amends);
  if (counted == nullptr) return;
  count_span(Span::fence, *counted);
  if (event.instance == 0) {
    last_global_fence_ = counted;
    signature_after_global_fence_ = signature_.count;
  }
}

// Tells the order of launches about a fence, and returns the fence's cause.
[[gnu::always_inline]] inline const Node* ThreadLog::cover(const Node& fence) {
  if (fence.role == FenceRole::inert) return nullptr;
  if (fence.role == FenceRole::part_of_copy && last_copy_ != nullptr && last_copy_->event.kind == Kind::fill) {
    reveal_copy();
  }
  const Node* earlier = fence.event.instance == 0 ? order_.fence_all(fence) : order_.fence_instance(*fence.lane, fence);
  return fence.role == FenceRole::ordinary ? earlier : last_copy_;
}

// A copy from a View that is labelled like Kokkos' stand-in for a value looks like a fill, until its fences tell.
void ThreadLog::reveal_copy() {
  if (guess_ != &last_copy_->next || last_copy_->event.source_label != "Scalar") return;
  last_copy_ = variant(*last_copy_, nullptr, last_copy_);
  if (last_copy_ != nullptr) count(*last_copy_, last_copy_bytes_);
}

void ThreadLog::kernel(const char* label, std::uint32_t device_id) noexcept {
  Node* node = predicted(Arguments::make_tag(Kind::kernel, device_id), label);
  if (node == nullptr) return;
  order_.launch_kernel(*node->lane, *node);
  count_span(Span::kernel, *node);
}

void ThreadLog::allocate(const Memory& memory, std::int64_t bytes) noexcept {
  Node* node = find({Arguments::make_tag(Kind::allocation), memory.label, memory.space});
  if (node == nullptr) return;
  recording_.ledger.allocate(*node, memory.address, bytes);
  count(*node, bytes);
}

void ThreadLog::deallocate(const void* address) noexcept { recording_.ledger.deallocate(address); }

void ThreadLog::push_region(const char* label) noexcept {
  Node* node = predicted(Arguments::make_tag(Kind::region), label);
  if (node == nullptr) return;
  count(*node);
  enter(*node);
  if (logs_entries_) log_entry(*node);
  if (metered_) start_meters(*node->region);
}

void ThreadLog::pop_region() noexcept {
  if (cursor_->parent == nullptr) return;  // It was entered before counting began, or never.
  if (metered_) stop_meters(*cursor_);
  leave();
}

void ThreadLog::mark(const char* label) noexcept {
  Node* node = predicted(Arguments::make_tag(Kind::mark), label);
  if (node == nullptr) return;
  count(*node);
  node->mark->series.end(++node->mark->count, signature_, tree_.root(), allowance_);
  node->mark->series.begin(signature_);
}

void ThreadLog::mpi_call(const char* name, std::int64_t bytes) noexcept {
  Node* node = predicted(Arguments::make_tag(Kind::mpi_call), name);
  const Node* launch = order_.in_flight();
  if (node != nullptr && node->cause != launch) node = variant(*node, launch, nullptr);
  if (node != nullptr) count_span(Span::mpi_call, *node, bytes);
}

void ThreadLog::end(Span span) noexcept {
  const OpenSpan open = std::exchange(open_spans_[static_cast<std::size_t>(span)], {});
  if (open.node != nullptr) add_time(open.node->totals, open.start_ns);
}

[[gnu::noinline]] Node* ThreadLog::find(std::uint64_t tag, const char* label) { return find({tag, label}); }

Node* ThreadLog::find(const Arguments& arguments) {
  Node* node = tree_.find(*cursor_, arguments);
  if (node == nullptr && has_room()) {
    node = &tree_.add(*cursor_, arguments);
    prepare(*node);
  }
  return node;
}

[[gnu::noinline]] Node* ThreadLog::variant(Node& node, const Node* cause, Node* amends) {
  if (cause == nullptr && amends == nullptr) return node.plain;
  Node* found = tree_.find_variant(*node.plain, cause, amends);
  return found == nullptr && has_room() ? &tree_.add_variant(*node.plain, cause, amends) : found;
}

bool ThreadLog::has_room() {
  overflowed_ |= tree_.nodes().size() > options_.max_rows;
  return !overflowed_;
}

void ThreadLog::prepare(Node& node) {
  const Event& event = node.event;
  if (event.kind == Kind::kernel || (event.kind == Kind::fence && !event.is_global_fence())) {
    node.lane = &order_.lane(static_cast<std::uint32_t>(__builtin_ctz(event.backends)), event.instance);
  } else if (event.kind == Kind::region) {
    node.region = std::make_unique<RegionState>();
    node.region->next_after = &tree_.root();
    node.region->visits_of_name = &region_visits_[event.label];
  } else if (event.kind == Kind::mark) {
    const auto [entry, is_new] = marks_.try_emplace(event.label);
    node.mark = &entry->second;
    if (is_new) node.mark->series = earlier_threads_;
    if (is_new && marks_.size() > VisitSeries::max_marks) node.mark->series.give_up();
  }
}

[[gnu::noinline]] void ThreadLog::inspect(Node& node, std::uint64_t depth) {
  if (node.totals.count == 1 && options_.on_new_row) options_.on_new_row(table_with_path_to(node));
  if (options_.capture_stacks) {
    sampler_.sample(node, depth);
  } else {
    node.known_depths = ~std::uint64_t{0};
  }
}

[[gnu::noinline]] void ThreadLog::log_entry(const Node& region) {
  const std::size_t place = recording_.entries.fetch_add(1, std::memory_order_relaxed);
  logs_entries_ = place < Table::max_entry_order;
  if (logs_entries_) recording_.entry_order[place] = &region;
}

[[gnu::noinline]] void ThreadLog::start_meters(RegionState& state) const {
  if (options_.read_meters) options_.read_meters(state.entered_meters);
  if (timed_) state.entered_ns = clock_ns();
}

[[gnu::noinline]] void ThreadLog::stop_meters(Node& region) const {
  const RegionState& state = *region.region;
  if (timed_) add_time(region.totals, state.entered_ns);
  if (state.entered_meters.empty()) return;
  std::vector<std::int64_t> now;
  options_.read_meters(now);
  region.totals.meters.resize(now.size());
  for (std::size_t i = 0; i < now.size(); ++i) region.totals.meters[i] += now[i] - state.entered_meters[i];
}

std::vector<std::string> ThreadLog::open_regions() const {
  std::vector<std::string> labels;
  for (const Node* region = cursor_; region->parent != nullptr; region = region->parent) {
    labels.push_back(region->event.label);
  }
  std::reverse(labels.begin(), labels.end());
  return labels;
}

void ThreadLog::resume_in(const std::vector<std::string>& regions) {
  for (const std::string& label : regions) {
    Node* node = find({Arguments::make_tag(Kind::region), label});
    if (node == nullptr) return;
    enter(*node);
    if (timed_) node->region->entered_ns = clock_ns();
  }
}

void ThreadLog::leave_all_regions() {
  while (cursor_->parent != nullptr) {
    if (timed_) add_time(cursor_->totals, cursor_->region->entered_ns);
    leave();
  }
  last_global_fence_ = last_copy_ = nullptr;
  open_spans_ = {};
}

void ThreadLog::hand_over() {
  const auto discard_stretch = [&](VisitSeries& series) {
    series.end(0, signature_, tree_.root(), allowance_);
    series.begin(signature_);
  };
  discard_stretch(earlier_threads_);
  for (auto& [name, state] : marks_) discard_stretch(state.series);
}

std::unordered_map<std::string, Visits> ThreadLog::visits() const {
  std::unordered_map<std::string, Visits> by_name(region_visits_.size() + marks_.size());
  std::vector<bool> is_open(nodes().size());
  for (const Node* region = cursor_; region != nullptr; region = region->parent) is_open[region->index] = true;
  VisitAllowance allowance = allowance_;
  for (const Node& node : nodes()) {
    if (!node.region) continue;
    Visits& visits = by_name[node.event.label];
    visits.of_region = true;
    visits.count = *node.region->visits_of_name;
    if (is_open[node.index]) {
      VisitSeries ended = node.region->series;
      ended.end(node.region->visit, signature_, node, allowance);
      ended.export_to(visits);
    } else {
      node.region->series.export_to(visits);
    }
  }
  for (const auto& [name, state] : marks_) {
    Visits& visits = by_name[name];
    visits.of_mark = true;
    visits.count += state.count;
    state.series.export_to(visits);
  }
  return by_name;
}

}  // namespace kbudget::detail
