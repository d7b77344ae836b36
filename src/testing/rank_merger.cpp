#include "testing/rank_merger.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <sstream>

#include "core/packing.hpp"
#include "mpi/comm_ranks.hpp"

namespace kbudget::detail {
namespace {

void add_failure(const char* path, int line, bool fatal, const std::string& where, const std::string& message) {
  if (fatal) {
    GTEST_FAIL_AT(path, line) << where << ": " << message;  // It returns.
  }
  ADD_FAILURE_AT(path, line) << where << ": " << message;
}

}  // namespace

RankMerger::RankMerger(MPI_Comm comm, double wait_seconds) : comm_(comm), wait_seconds_(wait_seconds) {
  PMPI_Comm_rank(comm, &rank_);
  PMPI_Comm_size(comm, &size_);
}

void RankMerger::OnTestPartResult(const ::testing::TestPartResult& result) {
  const std::scoped_lock lock(mutex_);
  if (!result.failed() || merging_) return;
  failures_.push_back({{result.file_name() == nullptr ? "" : result.file_name(), result.line_number()},
                       {result.fatally_failed(), result.message()}});
  // After a fatal failure this rank may get stuck before the end of the test, in a collective tear-down.
  if (result.fatally_failed()) watch();
}

void RankMerger::OnTestSuiteStart(const ::testing::TestSuite& suite) {
  const std::scoped_lock lock(mutex_);
  activity_ = suite.name();
}

void RankMerger::OnTestStart(const ::testing::TestInfo& test) {
  const std::scoped_lock lock(mutex_);
  activity_ = std::string(test.test_suite_name()) + "." + test.name();
}

void RankMerger::merge() {
  std::unique_lock lock(mutex_);
  if (!failures_.empty()) watch();
  const std::string mine = Packer()(failures_).bytes;
  merging_ = true;
  lock.unlock();
  const std::vector<std::string> shares = all_gather(comm_, mine);
  watchdog_.reset();
  add_failures_of_others(shares);
  lock.lock();
  failures_.clear();
  merging_ = false;
}

void RankMerger::add_failures_of_others(const std::vector<std::string>& shares) const {
  std::map<Failure, NumberSet> ranks_by_failure;
  for (std::size_t rank = 0; rank < shares.size(); ++rank) {
    for (const Failure& failure : Unpacker(shares[rank]).next<std::vector<Failure>>()) {
      ranks_by_failure[failure].add(static_cast<std::int64_t>(rank));
    }
  }
  for (const auto& [failure, ranks] : ranks_by_failure) {
    const auto& [file, line] = failure.first;
    const auto& [fatal, message] = failure.second;
    const char* const path = file.empty() ? nullptr : file.c_str();
    const std::string where = "on " + ranks.describe("rank");
    if (ranks.contains(rank_)) {
      if (rank_ == 0 && ranks.size() < size_) {
        std::printf("The failure at %s:%d was %s.\n", file.c_str(), line, where.c_str());
      }
    } else {
      add_failure(path, line, fatal, where, message);
    }
  }
}

void RankMerger::watch() {
  if (!watchdog_) watchdog_.emplace(std::chrono::duration<double>(wait_seconds_), [this] { give_up(); });
}

void RankMerger::give_up() {
  const std::scoped_lock lock(mutex_);
  std::ostringstream text;
  text << "[  FAILED  ] " << activity_ << " on rank " << rank_ << "\n";
  for (const auto& [place, failure] : failures_) {
    text << place.first << ":" << place.second << ": Failure\n" << failure.second << "\n";
  }
  text << "kbudget: the other ranks did not finish it within " << wait_seconds_
       << " s (KBUDGET_FAILURE_WAIT), and may be waiting inside MPI; ending the job\n";
  std::fflush(stdout);
  std::fputs(text.str().c_str(), stderr);
  // A launcher may drop output that is still on its way when a rank aborts.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  PMPI_Abort(comm_, 1);
  std::_Exit(1);
}

}  // namespace kbudget::detail
