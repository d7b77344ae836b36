#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/ranks.hpp"

namespace kbudget::detail {

/// The reports of one job, one for each rank. It reads a report when asked, and keeps only a few in memory.
class ReportSet final : public Ranks {
 public:
  enum class IfSeveralJobs : std::uint8_t { refuse, take_newest };

  /// `path` is a folder, or one report. An empty `job` stands for whichever is there. Throws `Untrustworthy` unless
  /// every rank of the job has exactly one report, and Kokkos was finalized in each.
  ReportSet(const std::string& path, const std::string& job, IfSeveralJobs policy);

  [[nodiscard]] std::int64_t size() const override { return static_cast<std::int64_t>(files_.size()); }
  [[nodiscard]] NumberSet local() const override { return {0, size() - 1}; }
  /// Throws `Untrustworthy` for a damaged report.
  [[nodiscard]] Counts counts(std::int64_t rank) const override;
  /// Reads ahead on other threads, since parsing takes most of the time.
  void for_each_local(const std::function<void(std::int64_t, const Table&)>& visit) const override;
  /// Like `counts`, and throws for one with a fault.
  [[nodiscard]] Counts trusted_counts(std::int64_t rank) const;

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  /// Says which job was taken if there were several, or "".
  [[nodiscard]] const std::string& note() const { return note_; }

 private:
  std::vector<std::string> files_;
  std::string note_;
};

}  // namespace kbudget::detail
