#pragma once

#include <mpi.h>

#include <string>
#include <vector>

#include "check/counts_source.hpp"

namespace kbudget::detail {

/// Every rank's `mine`, on all. Collective.
std::vector<std::string> all_gather(MPI_Comm comm, const std::string& mine);

/// The ranks of a communicator, each with its own counts. It calls MPI by the `PMPI_` names, so that no observer of
/// MPI calls counts them.
class CommRanks final : public CountsSource {
 public:
  /// Throws `Error` unless MPI is running and `comm` is one group of ranks.
  CommRanks(MPI_Comm comm, Counts mine);

  [[nodiscard]] std::int64_t size() const override { return size_; }
  [[nodiscard]] NumberSet local() const override { return {rank_, rank_}; }
  [[nodiscard]] Counts counts(std::int64_t /*local_rank*/) const override { return mine_; }
  void combine(std::vector<RankTotals>& totals) const override;
  [[nodiscard]] std::vector<std::string> share(const std::string& mine) const override {
    return all_gather(comm_, mine);
  }

  /// Collective. If `text` is not the same on all ranks, all throw an `Error` that shows the `what` of each.
  void require_same(const std::string& text, const std::string& what) const;

 private:
  MPI_Comm comm_;
  Counts mine_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace kbudget::detail
