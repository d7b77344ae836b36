#pragma once

#include <gtest/gtest.h>
#include <mpi.h>

#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "testing/watchdog.hpp"

namespace kbudget::detail {

/// Gives every rank the failures of all, after each test and each set-up and tear-down.
///
/// A rank that has failed may have left the others waiting inside MPI. If they do not join it within `wait_seconds`,
/// it prints its failures and ends the job. A rank that has not failed waits for as long as it takes.
class RankMerger final : public ::testing::EmptyTestEventListener {
 public:
  RankMerger(MPI_Comm comm, double wait_seconds);

  void OnTestPartResult(const ::testing::TestPartResult& result) override;
  void OnEnvironmentsSetUpEnd(const ::testing::UnitTest& /*tests*/) override { merge(); }
  void OnTestSuiteStart(const ::testing::TestSuite& suite) override;
  void OnTestStart(const ::testing::TestInfo& test) override;
  void OnTestEnd(const ::testing::TestInfo& /*test*/) override { merge(); }
  void OnTestSuiteEnd(const ::testing::TestSuite& /*suite*/) override { merge(); }
  void OnEnvironmentsTearDownEnd(const ::testing::UnitTest& /*tests*/) override { merge(); }

 private:
  /// File and line, and whether it is fatal with its message.
  using Failure = std::pair<std::pair<std::string, int>, std::pair<bool, std::string>>;

  void merge();
  void add_failures_of_others(const std::vector<std::string>& shares) const;
  void watch();
  void give_up();

  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
  double wait_seconds_;
  std::mutex mutex_;  ///< A test may fail on any thread, and the watchdog reads on its own.
  std::string activity_ = "the set-up";
  std::vector<Failure> failures_;
  bool merging_ = false;
  std::optional<Watchdog> watchdog_;
};

}  // namespace kbudget::detail
