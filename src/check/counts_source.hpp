#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kbudget/counts.hpp"
#include "query/query_result.hpp"
#include "util/packing.hpp"

namespace kbudget::detail {

/// What the ranks found for one rule, in a fixed size that a reduction can combine.
struct RankTotals {
  RankStats counts;
  RankStats possible;                               ///< The counts, widened by each rank's `Uncertainty`.
  std::int64_t unanswerable = 0;                    ///< Ranks that cannot answer.
  std::uint64_t unknown_names = ~std::uint64_t{0};  ///< To every rank.
  std::int64_t device_users = 0;  ///< Not 0 if a rank is not known to have left the simulated GPU unused.

  void add(const RankTotals& other);
};

using TableVisitor = std::function<void(std::int64_t rank, const Table&)>;
using AlikeVisitor = std::function<void(const NumberSet& ranks, const Table&)>;

/// The counts that a check is about. One process may hold them all, as the command does, or each rank its own: then
/// `combine` and `share` are collective, and the code that calls them runs alike on all.
class CountsSource {
 public:
  virtual ~CountsSource() = default;

  [[nodiscard]] virtual std::int64_t size() const = 0;
  /// The ranks whose counts this process holds.
  [[nodiscard]] virtual NumberSet local() const = 0;
  [[nodiscard]] virtual Counts counts(std::int64_t local_rank) const = 0;
  /// False if there may be other ranks that take no part.
  [[nodiscard]] virtual bool is_whole_job() const { return true; }

  virtual void combine(std::vector<RankTotals>& /*totals*/) const {}
  /// Every process' `mine`, in the order of ranks.
  [[nodiscard]] virtual std::vector<std::string> share(const std::string& mine) const { return {mine}; }

  virtual void for_each_local(const TableVisitor& visit) const;

  /// The same, but ranks that are known to have counted alike come together. The stacks are those of the first.
  virtual void for_each_alike(const AlikeVisitor& visit) const;
  /// Runs `work` where rank 0 is. All processes get its result, or throw its `Error`.
  std::string from_root(const std::function<std::string()>& work) const;

  /// Merges the containers of all processes, on all.
  template <class... Containers>
  void merge(Containers&... containers) const {
    if (local() == NumberSet(0, size() - 1)) return;  // There is no other process.
    const std::vector<std::string> shares = share(Packer()(containers...).bytes);
    (containers.clear(), ...);
    for (const std::string& bytes : shares) Unpacker{bytes}(containers...);
  }
};

/// The counts of all ranks, in memory.
class HeldCounts final : public CountsSource {
 public:
  explicit HeldCounts(std::vector<Counts> by_rank) : by_rank_(std::move(by_rank)) {}
  /// All ranks of `source` must be local.
  explicit HeldCounts(const CountsSource& source);

  [[nodiscard]] std::int64_t size() const override { return static_cast<std::int64_t>(by_rank_.size()); }
  [[nodiscard]] NumberSet local() const override { return {0, size() - 1}; }
  [[nodiscard]] Counts counts(std::int64_t rank) const override { return by_rank_[static_cast<std::size_t>(rank)]; }

  /// `other` must have as many ranks.
  HeldCounts& operator+=(const HeldCounts& other);

 private:
  std::vector<Counts> by_rank_;
};

/// The counts of this process alone.
class OneRank final : public CountsSource {
 public:
  OneRank(Counts counts, bool whole_job) : counts_(std::move(counts)), whole_job_(whole_job) {}

  [[nodiscard]] std::int64_t size() const override { return 1; }
  [[nodiscard]] NumberSet local() const override { return {0, 0}; }
  [[nodiscard]] Counts counts(std::int64_t /*local_rank*/) const override { return counts_; }
  [[nodiscard]] bool is_whole_job() const override { return whole_job_; }

 private:
  Counts counts_;
  bool whole_job_;
};

}  // namespace kbudget::detail
