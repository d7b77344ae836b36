#include "reports/report_set.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include "check/untrustworthy.hpp"
#include "reports/report_folder.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// What kbudget's variables turn on, and so must be alike on all ranks.
std::string settings_of(const RunInfo& run) {
  std::string text = run.mpi_calls_observed ? "observed MPI calls" : "did not observe MPI calls";
  if (run.timing != Timing::off) text += run.timing == Timing::fenced ? " and took fenced times" : " and took times";
  return run.hardware_counters.empty() ? text : text + " and read " + printable(join(run.hardware_counters, ","));
}

// Calls `use` with each index below `size` and what `read` gave for it, in order. Other threads read a few batches
// ahead.
template <class Read, class Use>
void read_ahead(std::size_t size, std::size_t batch_size, const Read& read, const Use& use) {
  const auto read_batch = [&](std::size_t first) {
    std::vector<decltype(read(first))> batch;
    for (std::size_t i = first; i < std::min(first + batch_size, size); ++i) batch.push_back(read(i));
    return batch;
  };
  const std::size_t most_ahead = std::clamp(std::thread::hardware_concurrency(), 2U, 8U) + 1;
  const auto policy = size > batch_size ? std::launch::async | std::launch::deferred : std::launch::deferred;
  std::deque<std::future<decltype(read_batch(0))>> ahead;
  for (std::size_t used = 0, requested = 0; used < size; ahead.pop_front()) {
    for (; requested < size && ahead.size() < most_ahead; requested += batch_size)
      ahead.push_back(std::async(policy, read_batch, requested));
    for (const auto& value : ahead.front().get()) use(used++, value);
  }
}

}  // namespace

ReportSet::ReportSet(const Jobs& jobs, const std::string& path, const std::string& job, IfSeveralJobs policy) {
  ChosenJob chosen = choose_job(jobs, path, job, policy);
  files_ = std::move(chosen.files);
  note_ = join(chosen.notes, "; ");
  first_ = std::make_shared<const Table>(read_table(files_.front()));
}

Counts ReportSet::counts(std::int64_t rank) const {
  auto table = rank == 0 ? first_ : std::make_shared<const Table>(read_table(files_[static_cast<std::size_t>(rank)]));
  // A fault explains more, and may be why the settings differ.
  if (first_->run.faults.empty() && table->run.faults.empty() && settings_of(table->run) != settings_of(first_->run)) {
    throw Untrustworthy("the ranks disagree: rank 0 " + settings_of(first_->run) + ", but rank " +
                        std::to_string(rank) + " " + settings_of(table->run) +
                        "; every rank must get LD_PRELOAD and the KBUDGET_ variables");
  }
  try {
    if (refuses_faults_) table->run.require_trust();
  } catch (const Error& error) {
    throw Untrustworthy("rank " + std::to_string(rank) + ": " + error.what());
  }
  return Counts(std::move(table));
}

void ReportSet::for_each_local(const TableVisitor& visit) const {
  read_ahead(
      files_.size(), 1, [&](std::size_t rank) { return counts(static_cast<std::int64_t>(rank)); },
      [&](std::size_t rank, const Counts& read) { visit(static_cast<std::int64_t>(rank), read.table()); });
}

void ReportSet::for_each_alike(const AlikeVisitor& visit) const {
  constexpr std::size_t files_for_a_thread = 64;
  std::vector<NumberSet> groups;
  std::map<std::uint64_t, std::size_t> group_of;
  read_ahead(
      files_.size(), files_for_a_thread,
      [&](std::size_t rank) { return files_.size() == 1 ? 0 : fingerprint_of_counts(files_[rank]); },
      [&](std::size_t rank, std::uint64_t fingerprint) {
        const auto [entry, is_new] = group_of.try_emplace(fingerprint, groups.size());
        (is_new ? groups.emplace_back() : groups[entry->second]).add(static_cast<std::int64_t>(rank));
      });
  read_ahead(
      groups.size(), 1, [&](std::size_t group) { return counts(groups[group].front()); },
      [&](std::size_t group, const Counts& read) { visit(groups[group], read.table()); });
}

}  // namespace kbudget::detail
