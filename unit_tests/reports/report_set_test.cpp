#include "reports/report_set.hpp"

#include "reports/report_folder.hpp"
#include "support/expectations.hpp"
#include "support/fake.hpp"
#include "support/folder.hpp"

using namespace kbudget;

namespace {

std::string report_of_rank(int rank, int copies) {
  return detail::write_report({"job", rank, 5, rank, true},
                              fake::record([&] { fake::times(copies, [] { fake::copy(); }); }).table());
}

}  // namespace

TEST(ReportSet, JudgesRanksThatCountedAlikeTogetherAndStillRefusesADamagedOne) {
  const Folder folder;
  for (int rank = 0; rank < 5; ++rank)
    folder.write("rank" + std::to_string(rank) + ".json", report_of_rank(rank, rank == 2 ? 3 : 1));
  const detail::ReportSet reports(detail::find_jobs(folder.path()), folder.path(), "", detail::IfSeveralJobs::refuse);
  std::string groups;
  reports.for_each_alike([&](const detail::NumberSet& ranks, const detail::Table&) { groups += ranks.list() + ";"; });
  EXPECT_EQ(groups, "0-1,3-4;2;");
  EXPECT_TRUE(holds(detail::check_ranks(reports, {mpi::sum(copies()) == 7})));
  EXPECT_HAS(miss(detail::check_ranks(reports, {copies() == 1})), "counted 3 on rank 2 (ranks 0-1, 3-4 hold)");
  const std::string whole = report_of_rank(4, 1);
  folder.write("rank4.json", whole.substr(0, whole.size() - 4));
  EXPECT_ERROR(detail::check_ranks(reports, {copies() >= 0}), "cut short");
}
