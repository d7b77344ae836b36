#include "cli/forwarding.hpp"

#include "support/expectations.hpp"
#include "support/variables.hpp"

using namespace kbudget;

class Forwarding : public ::testing::Test {
 protected:
  static detail::Variables settings(const std::map<std::string, std::string>& environment,
                                    const std::vector<std::string>& command = {"script"}) {
    const OnlyVariables variables(environment);
    return detail::settings_that_forward({{"A", "1"}, {"B", ""}, {"REMOVED", std::nullopt}}, command);
  }

  static constexpr const char* users_list = "OMPI_MCA_mca_base_env_list";
  static constexpr const char* tuning_list = "OMPI_MCA_mca_base_env_list_internal";
  static constexpr const char* patterns = "PMIX_MCA_pmdl_ompi_include_envars";
};

TEST_F(Forwarding, NamesOurVariablesToEveryOpenMpi) {
  const detail::Variables expected = {{tuning_list, "A;B;KBUDGET_RANKS"},
                                      {patterns, "OMPI_*,OPAL_*,A,B,KBUDGET_RANKS"}};
  EXPECT_EQ(settings({{"KBUDGET_RANKS", "2"}, {"KBUDGET_RANK", "0"}, {"HOME", "/"}}), expected);
}

TEST_F(Forwarding, AddsToTheUsersListsAndNeverClashesWithThem) {
  const detail::Variables expected = {{users_list, "X=1+A+B"}, {patterns, "Y*,A,B"}};
  EXPECT_EQ(settings({{users_list, "X=1"}, {"OMPI_MCA_mca_base_env_list_delimiter", "+"}, {patterns, "Y*"}}), expected);
  EXPECT_EQ(settings({}, {"mpirun", "--mca", "mca_base_env_list", "X"}).count(tuning_list), 0U);
}

TEST_F(Forwarding, WidensSlurmsListOnlyIfItIsNarrow) {
  const char* const name = "SLURM_EXPORT_ENV";
  EXPECT_EQ(settings({{name, "NONE"}}).at(name), "A,B");
  EXPECT_EQ(settings({{name, "PATH,X=1"}}).at(name), "PATH,X=1,A,B");
  EXPECT_EQ(settings({{name, "ALL,X=1"}}).count(name), 0U);
  EXPECT_EQ(settings({}).count(name), 0U);
}
