#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check/counts_source.hpp"
#include "reports/job_reports.hpp"

namespace kbudget::detail {

/// The reports of one job, one for each rank. It reads a report when asked, and keeps only a few in memory.
class ReportSet final : public CountsSource {
 public:
  /// `jobs` were found in `path`, a folder or one report. An empty `job` stands for whichever is there. Throws
  /// `Untrustworthy` unless every rank of the job has exactly one report, and Kokkos was finalized in each.
  ReportSet(const Jobs& jobs, const std::string& path, const std::string& job, IfSeveralJobs policy);

  [[nodiscard]] std::int64_t size() const override { return static_cast<std::int64_t>(files_.size()); }
  [[nodiscard]] NumberSet local() const override { return {0, size() - 1}; }
  /// Throws `Untrustworthy` for a damaged report, and for one that was counted with other settings than rank 0's.
  [[nodiscard]] Counts counts(std::int64_t rank) const override;
  /// Reads ahead on other threads, since parsing takes most of the time.
  void for_each_local(const TableVisitor& visit) const override;
  /// Parses only one of the reports that have the same text for their counts.
  void for_each_alike(const AlikeVisitor& visit) const override;
  /// From now on, reading a report with a fault throws `Untrustworthy` too.
  void refuse_faults() { refuses_faults_ = true; }

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  /// Says which job was taken if there were several, and if its size is unknown; or "".
  [[nodiscard]] const std::string& note() const { return note_; }

 private:
  std::vector<std::string> files_;
  std::string note_;
  std::shared_ptr<const Table> first_;  ///< Rank 0 is asked for many times.
  bool refuses_faults_ = false;
};

}  // namespace kbudget::detail
