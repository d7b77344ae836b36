#include "reports/job_reports.hpp"

#include "support/expectations.hpp"

using namespace kbudget;

class JobReports : public ::testing::Test {
 protected:
  using Files = std::vector<std::string>;

  // Files are named by the order in which their processes started.
  void add(const std::string& job, std::int64_t rank, std::optional<std::int64_t> ranks) {
    auto& reports = jobs_[job];
    reports.insert(reports.begin(), {std::to_string(started_), {job, rank, ranks, started_, true}});
    ++started_;
  }

  [[nodiscard]] detail::ChosenJob choose(const std::string& name = "",
                                         detail::IfSeveralJobs policy = detail::IfSeveralJobs::refuse) const {
    return detail::choose_job(jobs_, "folder", name, policy);
  }

 private:
  detail::Jobs jobs_;
  std::int64_t started_ = 0;
};

TEST_F(JobReports, TellsRunsOfOneNameApart) {
  for (const int rank : {0, 1, 1, 0}) add("7", rank, 2);
  EXPECT_ERROR(choose(), R"(holds 2 jobs ("7#1", "7#2"))");
  EXPECT_ERROR(choose("7"), "reports from several runs");
  EXPECT_EQ(choose("7#1").files, (Files{"0", "1"}));
  EXPECT_EQ(choose("", detail::IfSeveralJobs::take_newest).files, (Files{"3", "2"}));
  add("7", 0, 2);
  EXPECT_ERROR(choose("", detail::IfSeveralJobs::take_newest), "no report from rank 1 of 2");
}

TEST_F(JobReports, SaysSoIfNoRankKnowsTheSize) {
  add("j", 0, std::nullopt);
  add("j", 2, std::nullopt);
  EXPECT_ERROR(choose(), "no report from rank 1 of at least 3");
  add("j", 1, std::nullopt);
  EXPECT_EQ(choose().files, (Files{"0", "2", "1"}));
  EXPECT_HAS(choose().notes.at(0), "beyond the 3 that reported");
  add("j", 3, 5);
  EXPECT_ERROR(choose(), "no report from rank 4 of 5");
}

TEST_F(JobReports, RefusesRanksThatDisagreeOnTheSize) {
  add("j", 0, 1);
  add("j", 1, std::nullopt);
  EXPECT_ERROR(choose("j"), "several runs");
  add("k", 0, 2);
  add("k", 1, 3);
  EXPECT_ERROR(choose("k"), "several runs");
}

TEST_F(JobReports, PointsToARankThatLacksTheName) {
  add("ours", 0, 2);
  add("launchers", 1, 2);
  EXPECT_ERROR(choose("ours"), R"(rank 1 has one under the job name "launchers")");
}
