#include "support/expectations.hpp"
#include "support/records.hpp"

using namespace kbudget;

namespace {

detail::Suite suite_with(const std::string& letters, const std::string& backend) {
  std::vector<std::pair<std::string, fake::Job>> tests;
  for (const char letter : letters) tests.emplace_back(std::string(1, letter), fake::fencing(1));
  return fake::suite_of(tests, backend);
}

std::string failing_tests(const std::string& text, const detail::Suite& suite) {
  std::string names;
  for (const detail::CheckResult& result : fake::checked(text, suite)) names += result.holds() ? "" : result.test;
  return names;
}

}  // namespace

TEST(MissingTests, AreThoseOfThisBuildOrOfAllBuilds) {
  const std::string text = fake::recorded(fake::recorded("", suite_with("abc", "Serial")), suite_with("abg", "Cuda"));
  EXPECT_EQ(failing_tests(text, suite_with("abc", "Serial")), "");
  EXPECT_EQ(failing_tests(text, suite_with("abg", "Cuda")), "");
  EXPECT_EQ(failing_tests(text, suite_with("ab", "Cuda")), "g");
  EXPECT_EQ(failing_tests(text, suite_with("ab", "OpenMP")), "");
  EXPECT_EQ(failing_tests(text, suite_with("a", "OpenMP")), "b");
}

TEST(MissingTests, IncludeTheOnlyTestOfABackendInAMixedSuite) {
  detail::Suite mixed = suite_with("ab", "Serial");
  mixed.tests.push_back(suite_with("g", "SimulatedGPU").tests[0]);
  EXPECT_EQ(failing_tests(fake::recorded("", mixed), suite_with("ab", "Serial")), "g");
}

TEST(MissingTests, IncludeOneNumberOfRanksOfSeveral) {
  const auto on = [](int first, int second) {
    return fake::suite_of({{"a", fake::fencing(1, first)}, {"a", fake::fencing(1, second)}});
  };
  const std::string text = fake::recorded("", on(1, 2));
  EXPECT_EQ(failing_tests(text, fake::suite_of({{"a", fake::fencing(1)}})), "a");
  EXPECT_EQ(failing_tests(text, on(1, 3)), "");
}
