#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/packing.hpp"
#include "core/reading.hpp"
#include "kbudget/counts.hpp"

namespace kbudget::detail {

/// What the ranks found for one rule, in a fixed size that a reduction can combine.
struct Tally {
  std::int64_t answered = 0;  ///< Ranks that gave a number.
  std::int64_t missed = 0;    ///< Ranks on which a plain rule does not hold.
  std::int64_t troubled = 0;  ///< Ranks that cannot answer.
  Extent sum;
  Extent largest{std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::min()};
  Extent smallest{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::max()};
  std::uint64_t unseen = ~std::uint64_t{0};  ///< By every rank.

  void add(const Extent& extent);
  void add(const Tally& other);
  /// Bounds on the reduced value over all visits. They meet if each rank's visits agree.
  [[nodiscard]] Extent reduced(Reduction how) const;
};

/// The counts that a check is about. One process may hold them all, as the command does, or each rank its own: then
/// `combine` and `share` are collective, and the code that calls them runs alike on all.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual std::int64_t size() const = 0;
  /// The ranks whose counts this process holds.
  [[nodiscard]] virtual NumberSet local() const = 0;
  [[nodiscard]] virtual Counts counts(std::int64_t local_rank) const = 0;
  /// False if there may be other ranks that take no part.
  [[nodiscard]] virtual bool is_whole_job() const { return true; }

  virtual void combine(std::vector<Tally>& /*tallies*/) const {}
  /// Every process' `mine`, in the order of ranks.
  [[nodiscard]] virtual std::vector<std::string> share(const std::string& mine) const { return {mine}; }

  virtual void for_each_local(const std::function<void(std::int64_t, const Table&)>& visit) const;
  /// Runs `work` where rank 0 is. All processes get its result, or throw its `Error`.
  std::string from_root(const std::function<std::string()>& work) const;

  /// Merges the containers of all processes, on all.
  template <class... Containers>
  void merge(Containers&... containers) const {
    const std::vector<std::string> shares = share(Packer()(containers...).bytes);
    (containers.clear(), ...);
    for (const std::string& bytes : shares) Unpacker{bytes}(containers...);
  }
};

/// The counts of this process alone.
class OneRank final : public Ranks {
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
