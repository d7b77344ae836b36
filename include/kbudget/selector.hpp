#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace kbudget {

namespace detail {
struct Query;
}

/// Says what to count. A plain value: every filter returns a narrower copy, and throws `Error` if it does not apply
/// to this kind of event.
class Selector {
 public:
  explicit Selector(std::shared_ptr<const detail::Query> query) : query_(std::move(query)) {}

  /// The label is exactly `label`. For this and the next three, a copy matches by either View's label.
  [[nodiscard]] Selector named(const std::string& label) const { return with("named", {label}); }
  [[nodiscard]] Selector containing(const std::string& text) const { return with("containing", {text}); }
  /// The regular expression matches somewhere in the label.
  [[nodiscard]] Selector matching(const std::string& pattern) const { return with("matching", {pattern}); }
  /// The label is `label` once addresses, line numbers and what compilers and backends spell are masked in both.
  [[nodiscard]] Selector like(const std::string& label) const { return with("like", {label}); }
  /// At any depth below a region of this name, on the thread that entered it.
  [[nodiscard]] Selector in(const std::string& region) const { return with("in", {region}); }
  /// Directly in this path of regions, outermost first; with no names, outside all regions. Compares as `like` does.
  template <class... Names>
  [[nodiscard]] Selector at(const Names&... regions) const {
    return at(std::vector<std::string>{std::string(regions)...});
  }
  [[nodiscard]] Selector at(const std::vector<std::string>& regions) const { return with("at", regions); }
  [[nodiscard]] Selector except(const Selector& excluded) const;

  [[nodiscard]] Selector same_space() const { return with("same_space"); }
  [[nodiscard]] Selector cross_space() const { return with("cross_space"); }
  /// Reads of a View into a plain variable, as in `deep_copy(value, view)`. On a GPU each is a transfer.
  [[nodiscard]] Selector to_scalar() const { return with("to_scalar"); }
  /// Copies between Views with these labels, in `deep_copy`'s order. Compares as `like` does.
  [[nodiscard]] Selector views(const std::string& destination, const std::string& source) const {
    return with("views", {destination, source});
  }
  /// `space` is a memory space or the name that Kokkos gives it: "Host", "Cuda", "CudaUVM", ...
  [[nodiscard]] Selector from(const std::string& space) const { return with("from", {space}); }
  [[nodiscard]] Selector to(const std::string& space) const { return with("to", {space}); }
  template <class Space, class Memory = typename Space::memory_space>
  [[nodiscard]] Selector from(const Space& /*space*/) const {
    return from(Memory::name());
  }
  template <class Space, class Memory = typename Space::memory_space>
  [[nodiscard]] Selector to(const Space& /*space*/) const {
    return to(Memory::name());
  }

  [[nodiscard]] Selector global() const { return with("global"); }
  [[nodiscard]] Selector instance() const { return with("instance"); }
  /// Written by the program or its libraries.
  [[nodiscard]] Selector user() const { return with("user"); }
  /// Done by Kokkos on their behalf.
  [[nodiscard]] Selector implied() const { return with("implied"); }
  /// On this backend or instance. A global fence is on every backend and instance that it waits for.
  [[nodiscard]] Selector on(const std::string& backend) const { return with("on", {backend}); }
  [[nodiscard]] Selector on(const std::string& backend, std::uint32_t instance_id) const {
    return with("on", {backend}, instance_id);
  }
  template <class ExecutionSpace, class = typename ExecutionSpace::execution_space>
  [[nodiscard]] Selector on(const ExecutionSpace& space) const {
    return on(ExecutionSpace::name(), space.impl_instance_id());
  }

  /// Fences with nothing launched since an earlier fence that covers them.
  [[nodiscard]] Selector needless() const { return with("needless"); }
  /// MPI calls made while an earlier kernel or copy was not yet covered by a fence.
  [[nodiscard]] Selector unfenced() const { return with("unfenced"); }

  /// Copies, fills and initializations that are overwritten or freed unread, and copies that repeat an earlier one.
  /// Needs the simulated GPU.
  [[nodiscard]] Selector wasted() const { return with("wasted"); }
  /// Hazards in which host code touches device memory, or a kernel touches host memory or writes its functor.
  [[nodiscard]] Selector wrong_side() const { return with("wrong_side"); }
  /// Hazards in which nothing puts two uses of the same memory in order, and one of them is a write.
  [[nodiscard]] Selector races() const { return with("races"); }
  /// Hazards whose two uses are in one launch: races between iterations, teams, threads or lanes.
  [[nodiscard]] Selector within_kernel() const { return with("within_kernel"); }
  /// Hazards in which a side of a `DualView` is read while the other is newer, or a sync overwrites its changes.
  [[nodiscard]] Selector stale() const { return with("stale"); }
  /// Barriers and collectives that not all threads reach alike, and atomic additions that each lane repeats.
  [[nodiscard]] Selector divergent() const { return with("divergent"); }
  /// Uses of View or scratch memory that nothing has written.
  [[nodiscard]] Selector uninitialized() const { return with("uninitialized"); }
  /// Accesses outside a View or a team's scratch, or by an index past its own extent.
  [[nodiscard]] Selector out_of_bounds() const { return with("out_of_bounds"); }
  /// Accesses to a View's memory after it was freed.
  [[nodiscard]] Selector after_free() const { return with("after_free"); }

  /// Sums sizes instead of counting events.
  [[nodiscard]] Selector bytes() const { return with("bytes"); }
  /// Applies the budget to every visit of this region, or to every stretch that ends with this mark.
  [[nodiscard]] Selector per(const std::string& name) const { return with("per", {name}); }
  /// Leaves out the first visits as warm-up. Follows `per`.
  [[nodiscard]] Selector skip(std::int64_t visits) const { return with("skip", {}, visits); }

  /// The selector as it is written in C++ and in budget files.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] const detail::Query& query() const { return *query_; }

 private:
  [[nodiscard]] Selector with(const char* filter, const std::vector<std::string>& texts = {},
                              std::optional<std::int64_t> number = {}) const;

  std::shared_ptr<const detail::Query> query_;
};

std::ostream& operator<<(std::ostream& out, const Selector& selector);

namespace detail {
Selector selector_named(const char* name);
}

/// `deep_copy` calls that read a View, empty and self copies included.
inline Selector copies() { return detail::selector_named("copies"); }
/// `deep_copy` calls that write one value everywhere.
inline Selector fills() { return detail::selector_named("fills"); }
/// Fence calls. One `Kokkos::fence()` is 1, however many backends are enabled.
inline Selector fences() { return detail::selector_named("fences"); }
/// `parallel_for`, `parallel_reduce` and `parallel_scan` launches.
inline Selector kernels() { return detail::selector_named("kernels"); }
/// Allocations in Kokkos memory spaces.
inline Selector allocations() { return detail::selector_named("allocations"); }
/// Regions entered.
inline Selector regions() { return detail::selector_named("regions"); }
/// `Kokkos::Tools::markEvent` calls.
inline Selector marks() { return detail::selector_named("marks"); }
/// Cross-space copies, plus those that a host-only build elides: an estimate of what a GPU build would move.
inline Selector mirror_transfers() { return detail::selector_named("mirror_transfers"); }
/// MPI communication calls, named as in C. Needs `kbudget::mpi_calls` linked, or `--mpi-calls`.
inline Selector mpi_calls() { return detail::selector_named("mpi_calls"); }
/// Views that were filled at allocation.
inline Selector initializations() { return detail::selector_named("initializations"); }
/// Uses of memory that the rules of Kokkos or MPI forbid, labelled as the View is. Needs the simulated GPU.
inline Selector hazards() { return detail::selector_named("hazards"); }
/// The most memory held at once in allocations made while counting.
inline Selector peak_bytes() { return detail::selector_named("peak_bytes"); }

namespace mpi {

/// The total over all ranks. This and the next two need a collective check.
Selector sum(const Selector& selector);
/// The largest value on any rank.
Selector max(const Selector& selector);
/// The largest value minus the smallest.
Selector spread(const Selector& selector);

}  // namespace mpi
}  // namespace kbudget
