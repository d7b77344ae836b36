#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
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
  [[nodiscard]] Selector named(const std::string& label) const;
  [[nodiscard]] Selector containing(const std::string& text) const;
  /// The regular expression matches somewhere in the label.
  [[nodiscard]] Selector matching(const std::string& pattern) const;
  /// The label is `label` once addresses, line numbers and compiler-spelled type names are masked in both.
  [[nodiscard]] Selector like(const std::string& label) const;
  /// At any depth below a region of this name, on the thread that entered it.
  [[nodiscard]] Selector in(const std::string& region) const;
  /// Directly in this path of regions, outermost first; with no names, outside all regions. Compares as `like` does.
  template <class... Names>
  [[nodiscard]] Selector at(const Names&... regions) const {
    return at(std::vector<std::string>{std::string(regions)...});
  }
  [[nodiscard]] Selector at(const std::vector<std::string>& regions) const;
  [[nodiscard]] Selector except(const Selector& excluded) const;

  [[nodiscard]] Selector same_space() const;
  [[nodiscard]] Selector cross_space() const;
  /// Copies between Views with these labels, in `deep_copy`'s order. Compares as `like` does.
  [[nodiscard]] Selector views(const std::string& destination, const std::string& source) const;
  /// `space` is a memory space or the name that Kokkos gives it: "Host", "Cuda", "CudaUVM", ...
  [[nodiscard]] Selector from(const std::string& space) const;
  [[nodiscard]] Selector to(const std::string& space) const;
  template <class Space, class Memory = typename Space::memory_space>
  [[nodiscard]] Selector from(const Space& /*space*/) const {
    return from(Memory::name());
  }
  template <class Space, class Memory = typename Space::memory_space>
  [[nodiscard]] Selector to(const Space& /*space*/) const {
    return to(Memory::name());
  }

  [[nodiscard]] Selector global() const;
  [[nodiscard]] Selector instance() const;
  /// Written by the program or its libraries.
  [[nodiscard]] Selector user() const;
  /// Done by Kokkos on their behalf.
  [[nodiscard]] Selector implied() const;
  /// On this backend or instance. A global fence is on every backend and instance that it waits for.
  [[nodiscard]] Selector on(const std::string& backend) const;
  [[nodiscard]] Selector on(const std::string& backend, std::uint32_t instance_id) const;
  template <class ExecutionSpace, class = typename ExecutionSpace::execution_space>
  [[nodiscard]] Selector on(const ExecutionSpace& space) const {
    return on(ExecutionSpace::name(), space.impl_instance_id());
  }

  /// Fences with nothing launched since an earlier fence that covers them.
  [[nodiscard]] Selector needless() const;
  /// MPI calls made while an earlier kernel or copy was not yet covered by a fence.
  [[nodiscard]] Selector unfenced() const;

  /// Sums sizes instead of counting events.
  [[nodiscard]] Selector bytes() const;
  /// Applies the budget to every visit of this region, or to every stretch that ends with this mark.
  [[nodiscard]] Selector per(const std::string& name) const;
  /// Leaves out the first visits as warm-up. Follows `per`.
  [[nodiscard]] Selector skip(std::int64_t visits) const;

  /// The selector as it is written in C++ and in budget files.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] const detail::Query& query() const { return *query_; }

 private:
  std::shared_ptr<const detail::Query> query_;
};

std::ostream& operator<<(std::ostream& out, const Selector& selector);

/// `deep_copy` calls that read a View, empty and self copies included.
Selector copies();
/// `deep_copy` calls that write one value everywhere.
Selector fills();
/// Fence calls. One `Kokkos::fence()` is 1, however many backends are enabled.
Selector fences();
/// `parallel_for`, `parallel_reduce` and `parallel_scan` launches.
Selector kernels();
/// Allocations in Kokkos memory spaces.
Selector allocations();
/// Regions entered.
Selector regions();
/// `Kokkos::Tools::markEvent` calls.
Selector marks();
/// Cross-space copies, plus those that a host-only build elides: an estimate of what a GPU build would move.
Selector mirror_transfers();
/// MPI communication calls, named as in C. Needs `kbudget::mpi_calls` linked, or `--mpi-calls`.
Selector mpi_calls();
/// The most memory held at once in allocations made while counting.
Selector peak_bytes();

namespace mpi {

/// The total over all ranks. This and the next two need a collective check.
Selector sum(const Selector& selector);
/// The largest value on any rank.
Selector max(const Selector& selector);
/// The largest value minus the smallest.
Selector spread(const Selector& selector);

}  // namespace mpi
}  // namespace kbudget
