#include "testing/rank_merger.hpp"

#include <cstdio>
#include <sstream>
#include <thread>
#include <utility>

#include "mpi/comm_ranks.hpp"
#include "mpi/shared_miss.hpp"
#include "util/packing.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

std::string RankMerger::Outcome::text(const std::string& where) const {
  const std::string place = file.empty() ? "unknown file" : file + ":" + std::to_string(line);
  return place + (is_skip() ? ": Skipped on " : ": Failure on ") + where + "\n" + message + "\n";
}

RankMerger::RankMerger(MPI_Comm comm, double wait_seconds) : comm_(comm), wait_(wait_seconds) {
  int thread_level = 0;
  PMPI_Comm_rank(comm, &rank_);
  PMPI_Comm_size(comm, &size_);
  PMPI_Query_thread(&thread_level);
  if (thread_level == MPI_THREAD_MULTIPLE) watchdog_may_call_mpi_ = MayCallMpi::yes;
}

void RankMerger::OnTestPartResult(const ::testing::TestPartResult& result) {
  constexpr std::size_t most_printed_at_once = 3;
  const std::scoped_lock lock(mutex_);
  if (result.passed() || !is_collecting_) return;
  if (!watchdog_) watchdog_.emplace(wait_, [this] { give_up(watchdog_may_call_mpi_); });
  // GoogleTest's own skip of a test that it does not run says nothing new.
  if (result.skipped() && outcome_of_suite_) return;
  outcomes_.push_back(
      {result.type(), result.file_name() == nullptr ? "" : result.file_name(), result.line_number(), result.message()});

  // Rank 0 prints these after the merge, but this rank may crash or hang before it.
  const std::string& shared_miss = miss_shared_with_lower_rank();
  if (rank_ == 0 || result.skipped() || outcomes_.size() > most_printed_at_once ||
      (!shared_miss.empty() && contains(result.message(), shared_miss))) {
    return;
  }
  std::fputs(outcomes_.back().text("rank " + std::to_string(rank_) + ", in " + activity_).c_str(), stderr);
}

// GoogleTest would report the tests as skipped, so that the result file might show no failure.
void RankMerger::OnEnvironmentsSetUpEnd(const ::testing::UnitTest& /*tests*/) {
  NumberSet failed;
  for (const auto& [outcome, ranks] : merge()) {
    if (outcome.type == ::testing::TestPartResult::kFatalFailure) failed.add(ranks);
  }
  if (failed.empty()) return;
  outcome_of_environment_ = {::testing::TestPartResult::kFatalFailure, "", -1,
                             "an Environment's SetUp failed on " + failed.describe("rank")};
}

void RankMerger::OnTestSuiteStart(const ::testing::TestSuite& suite) {
  begin(std::string("the set-up of ") + suite.name());
  is_setting_up_suite_ = true;
  outcome_of_suite_ = outcome_of_environment_;
}

void RankMerger::OnTestSuiteEnd(const ::testing::TestSuite& /*suite*/) {
  merge();
  outcome_of_suite_.reset();
}

// No listener is called between a suite's set-up and GoogleTest's choice to skip its tests on this rank. A fatal
// failure or a skip at the start of each test keeps the other ranks from running it.
void RankMerger::OnTestStart(const ::testing::TestInfo& test) {
  if (is_setting_up_suite_) {
    NumberSet failed;
    NumberSet skipped;
    for (const auto& [outcome, ranks] : merge()) (outcome.is_skip() ? skipped : failed).add(ranks);
    is_setting_up_suite_ = false;
    if (!failed.empty()) {
      outcome_of_suite_ = {::testing::TestPartResult::kFatalFailure, "", -1,
                           "SetUpTestSuite failed on " + failed.describe("rank")};
    } else if (!skipped.empty()) {
      outcome_of_suite_ = {::testing::TestPartResult::kSkip, "", -1,
                           "SetUpTestSuite skipped on " + skipped.describe("rank")};
    }
  }
  begin(std::string(test.test_suite_name()) + "." + test.name());
  if (outcome_of_suite_) add_to_current_result(*outcome_of_suite_);
}

void RankMerger::OnTestEnd(const ::testing::TestInfo& test) {
  merge();
  begin(std::string("the tear-down of ") + test.test_suite_name());
}

void RankMerger::OnTestProgramEnd(const ::testing::UnitTest& /*tests*/) {
  begin("the end of its tests");
  merge();
}

void RankMerger::begin(const std::string& activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = activity;
}

RankMerger::RanksByOutcome RankMerger::merge() {
  std::unique_lock lock(mutex_);
  is_collecting_ = false;
  Packer mine;
  mine(activity_);
  for (const Outcome& outcome : outcomes_) mine(outcome.type, outcome.file, outcome.line, outcome.message);
  lock.unlock();

  const bool was_watched = watchdog_.has_value();
  watchdog_.reset();
  meet_others(was_watched);
  RanksByOutcome all = read_shares(all_gather(comm_, mine.bytes));
  for (const auto& [outcome, ranks] : all) {
    const std::string where = "on " + ranks.describe("rank");
    if (!ranks.contains(rank_)) {
      add_to_current_result({outcome.type, outcome.file, outcome.line,
                             (outcome.is_skip() ? "skipped " : "") + where + ": " + outcome.message});
    } else if (rank_ == 0 && ranks.size() < size_) {
      std::printf("The %s at %s:%d was %s.\n", outcome.is_skip() ? "skip" : "failure", outcome.file.c_str(),
                  outcome.line, where.c_str());
    }
  }

  lock.lock();
  outcomes_.clear();
  is_collecting_ = true;
  return all;
}

// Here this thread can keep the time itself, and so may abort through MPI at any thread level.
void RankMerger::meet_others(bool with_time_limit) {
  const auto deadline = std::chrono::steady_clock::now() + wait_;
  MPI_Request meeting = MPI_REQUEST_NULL;
  PMPI_Ibarrier(comm_, &meeting);
  for (int have_met = 0; with_time_limit && have_met == 0; std::this_thread::yield()) {
    PMPI_Test(&meeting, &have_met, MPI_STATUS_IGNORE);
    if (have_met == 0 && std::chrono::steady_clock::now() > deadline) give_up(MayCallMpi::yes);
  }
  PMPI_Wait(&meeting, MPI_STATUS_IGNORE);
}

RankMerger::RanksByOutcome RankMerger::read_shares(const std::vector<std::string>& shares) const {
  RanksByOutcome all;
  for (std::size_t rank = 0; rank < shares.size(); ++rank) {
    Unpacker share(shares[rank]);
    if (const auto activity = share.next<std::string>(); activity != activity_) {
      const std::string reason = "kbudget: all ranks must run the same tests, but rank 0 is at " + activity_ +
                                 " and rank " + std::to_string(rank) + " at " + activity + "; ending the job\n";
      end_job(comm_, rank_ == 0 ? reason : "", MayCallMpi::yes);
    }
    while (!share.done()) {
      Outcome outcome;
      share(outcome.type, outcome.file, outcome.line, outcome.message);
      all[outcome].add(static_cast<std::int64_t>(rank));
    }
  }
  return all;
}

void RankMerger::add_to_current_result(const Outcome& outcome) {
  std::unique_lock lock(mutex_);
  const bool was_collecting = std::exchange(is_collecting_, false);
  lock.unlock();
  GTEST_MESSAGE_AT_(outcome.file.empty() ? nullptr : outcome.file.c_str(), outcome.line, outcome.message.c_str(),
                    outcome.type);
  lock.lock();
  is_collecting_ = was_collecting;
}

void RankMerger::give_up(MayCallMpi may_call_mpi) {
  const std::scoped_lock lock(mutex_);
  const std::string where = "rank " + std::to_string(rank_);
  std::ostringstream text;
  text << "[  FAILED  ] " << activity_ << " on " << where << "\n";
  for (const Outcome& outcome : outcomes_) text << outcome.text(where);
  if (outcome_of_suite_) text << outcome_of_suite_->message << "\n";
  text << "kbudget: the ranks did not all finish it within " << wait_.count()
       << " s of that (KBUDGET_FAILURE_WAIT), and may be waiting inside MPI; ending the job\n";
  end_job(comm_, text.str(), may_call_mpi);
}

}  // namespace kbudget::detail
