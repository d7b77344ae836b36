#pragma once

#include <gtest/gtest.h>
#include <mpi.h>

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "testing/end_job.hpp"
#include "testing/watchdog.hpp"
#include "util/number_set.hpp"

namespace kbudget::detail {

/// Gives every rank the failures and skips of all, after each test and each set-up and tear-down, so that all ranks
/// take the same way through the tests.
///
/// A rank that has failed or skipped may have left the others waiting inside MPI, or may get stuck there itself. If the
/// ranks do not meet within `wait_seconds`, it prints what happened and ends the job. Any other rank waits for as long
/// as it takes.
class RankMerger final : public ::testing::EmptyTestEventListener {
 public:
  RankMerger(MPI_Comm comm, double wait_seconds);

  void OnTestPartResult(const ::testing::TestPartResult& result) override;
  void OnEnvironmentsSetUpStart(const ::testing::UnitTest& /*tests*/) override { begin("the set-up"); }
  void OnEnvironmentsSetUpEnd(const ::testing::UnitTest& tests) override;
  void OnTestSuiteStart(const ::testing::TestSuite& suite) override;
  void OnTestStart(const ::testing::TestInfo& test) override;
  void OnTestEnd(const ::testing::TestInfo& test) override;
  void OnTestSuiteEnd(const ::testing::TestSuite& suite) override;
  void OnEnvironmentsTearDownStart(const ::testing::UnitTest& /*tests*/) override { begin("the tear-down"); }
  void OnEnvironmentsTearDownEnd(const ::testing::UnitTest& /*tests*/) override { merge(); }
  void OnTestProgramEnd(const ::testing::UnitTest& tests) override;

 private:
  /// A failure or a skip.
  struct Outcome {
    ::testing::TestPartResult::Type type = ::testing::TestPartResult::kSkip;
    std::string file;
    int line = 0;
    std::string message;

    [[nodiscard]] bool is_skip() const { return type == ::testing::TestPartResult::kSkip; }
    [[nodiscard]] std::string text(const std::string& where) const;
    bool operator<(const Outcome& other) const {
      return std::tie(file, line, type, message) < std::tie(other.file, other.line, other.type, other.message);
    }
  };
  using RanksByOutcome = std::map<Outcome, NumberSet>;

  void begin(const std::string& activity);
  RanksByOutcome merge();
  void meet_others(bool with_time_limit);
  [[nodiscard]] RanksByOutcome read_shares(const std::vector<std::string>& shares) const;
  void add_to_current_result(const Outcome& outcome);
  [[noreturn]] void give_up(MayCallMpi may_call_mpi);

  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
  MayCallMpi watchdog_may_call_mpi_ = MayCallMpi::no;
  std::chrono::duration<double> wait_;
  bool is_setting_up_suite_ = false;
  std::optional<Outcome> outcome_of_environment_;  ///< Stands in for all tests after a fatal failure in the set-up.
  std::optional<Outcome> outcome_of_suite_;  ///< Stands in for each test of a suite whose set-up failed or skipped.

  std::mutex mutex_;  ///< Guards what follows. A test may fail on any thread, and the watchdog reads on its own.
  std::string activity_;
  std::vector<Outcome> outcomes_;  ///< This rank's, since the last merge.
  bool is_collecting_ = true;
  std::optional<Watchdog> watchdog_;
};

}  // namespace kbudget::detail
