#include "tool/launcher.hpp"

#include "support/expectations.hpp"
#include "support/variables.hpp"
#include "util/launcher_variables.hpp"

using namespace kbudget;

class Launcher : public ::testing::Test {
 protected:
  using Environment = std::map<std::string, std::string>;

  detail::ReportHeader identify(const Environment& environment) {
    const OnlyVariables variables(environment);
    faults.clear();
    return detail::identify_process(faults);
  }

  std::string place(const Environment& environment) {
    const detail::ReportHeader header = identify(environment);
    return std::to_string(header.rank) + " of " + (header.ranks ? std::to_string(*header.ranks) : "?");
  }

  static Environment with(Environment changes, Environment base) {
    changes.merge(base);
    return changes;
  }

  const Environment first_task = {
      {"SLURM_JOB_ID", "7"}, {"SLURM_STEP_ID", "0"}, {"SLURM_PROCID", "0"}, {"SLURM_STEP_NUM_TASKS", "4"}};
  std::set<std::string> faults;
};

TEST_F(Launcher, ReadsTheVariablesOfEach) {
  EXPECT_EQ(place({}), "0 of 1");
  EXPECT_EQ(place({{"OMPI_COMM_WORLD_RANK", "2"}, {"OMPI_COMM_WORLD_SIZE", "3"}}), "2 of 3");
  EXPECT_EQ(place({{"MV2_COMM_WORLD_RANK", "2"}, {"MV2_COMM_WORLD_SIZE", "3"}}), "2 of 3");
  EXPECT_EQ(place({{"PMI_RANK", "2"}, {"PMI_SIZE", "3"}}), "2 of 3");
  EXPECT_EQ(place({{"FLUX_TASK_RANK", "2"}, {"FLUX_JOB_SIZE", "3"}}), "2 of 3");
  EXPECT_EQ(place(first_task), "0 of 4");
  for (const char* name : {"PALS_RANKID", "PMIX_RANK", "ALPS_APP_PE", "MV2_COMM_WORLD_RANK"}) {
    EXPECT_EQ(place({{name, "2"}}), "2 of ?") << name;
  }
  EXPECT_EQ(place({{"PMI_RANK", "-1"}, {"PMI_SIZE", "x"}}), "0 of 1");
}

TEST_F(Launcher, TakesTheInnermostAndOnlyASizeThatGoesWithIt) {
  EXPECT_EQ(place(with({{"PMI_RANK", "5"}, {"PMI_SIZE", "8"}}, first_task)), "5 of 8");
  EXPECT_EQ(place(with({{"FLUX_TASK_RANK", "5"}, {"FLUX_JOB_SIZE", "8"}}, first_task)), "5 of 8");
  EXPECT_EQ(place(with({{"PMIX_RANK", "0"}}, first_task)), "0 of 4");
  EXPECT_EQ(place(with({{"PALS_RANKID", "5"}}, first_task)), "5 of ?");
}

TEST_F(Launcher, LetsOwnVariablesOverride) {
  EXPECT_EQ(place(with({{"KBUDGET_RANK", "5"}, {"KBUDGET_RANKS", "6"}}, first_task)), "5 of 6");
  EXPECT_EQ(place(with({{"KBUDGET_RANK", "5"}}, first_task)), "5 of ?");
  EXPECT_EQ(place(with({{"KBUDGET_RANKS", "1"}}, first_task)), "0 of 1");
  EXPECT_EQ(place({{"PALS_RANKID", "2"}, {"KBUDGET_RANKS", "3"}}), "2 of 3");
  EXPECT_TRUE(faults.empty());
  for (const Environment& bad : {Environment{{"KBUDGET_RANK", "two"}}, Environment{{"KBUDGET_RANKS", "0"}},
                                 Environment{{"KBUDGET_RANK", "3"}, {"KBUDGET_RANKS", "3"}}}) {
    identify(bad);
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_HAS(*faults.begin(), "KBUDGET_RANK");
  }
}

TEST_F(Launcher, TakesAProgramInTheShellOfAJobForOneRank) {
  Environment shell = first_task;
  {
    const OnlyVariables variables(shell);
    shell["KBUDGET_OUTER_LAUNCHER"] = detail::launcher_fingerprint();
  }
  EXPECT_EQ(place(shell), "0 of 1");
  EXPECT_EQ(place(with({{"SLURM_STEP_ID", "1"}}, shell)), "0 of 4");
  EXPECT_EQ(place(with({{"PMI_RANK", "0"}, {"PMI_SIZE", "2"}}, shell)), "0 of 2");

  const Environment with_terminal = with({{"SLURM_PTY_PORT", "1"}}, first_task);
  EXPECT_EQ(place(with({{"SLURM_TASK_PID", std::to_string(getpid())}}, with_terminal)), "0 of 4");
  EXPECT_EQ(place(with({{"SLURM_TASK_PID", std::to_string(getsid(0) + 1)}}, with_terminal)), "0 of 4");
  EXPECT_EQ(place(with({{"SLURM_TASK_PID", std::to_string(getsid(0))}}, with_terminal)),
            getsid(0) == getpid() ? "0 of 4" : "0 of 1");
}

TEST_F(Launcher, NamesJobs) {
  EXPECT_EQ(identify(first_task).job, "7.0");
  EXPECT_EQ(identify(with({{"KBUDGET_JOB", "mine"}}, first_task)).job, "mine");
  EXPECT_EQ(identify(with({{"FLUX_TASK_RANK", "1"}, {"FLUX_JOB_ID", "f2"}}, first_task)).job, "f2");
  EXPECT_EQ(identify({{"PALS_RANKID", "1"}, {"PALS_APID", "a"}}).job, "a");
  const Environment batch_script = {{"SLURM_JOB_ID", "7"}, {"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "4"}};
  EXPECT_EQ(place(batch_script), "0 of 1");
  EXPECT_NE(identify(batch_script).job, identify(batch_script).job);
}
