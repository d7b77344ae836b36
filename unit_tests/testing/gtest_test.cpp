#include <gtest/gtest-spi.h>

#include "support/kokkos.hpp"

using namespace kbudget;

TEST(GtestMacros, FailAtTheUsersLineWithTheirMessage) {
  ::testing::TestPartResultArray results;
  int line = 0;
  int evaluations = 0;
  bool went_on = false;
  {
    const ::testing::ScopedFakeTestPartResultReporter reporter(&results);
    [&] {
      line = __LINE__ + 1;
      KBUDGET_EXPECT(measure([&] { ++evaluations, Kokkos::fence(); }), fences() == 0) << "more";
      KBUDGET_ASSERT(measure([] {}), fences() == 0, copies() == 0);
      KBUDGET_ASSERT(measure([] {}), fences() == 1);
      went_on = true;
    }();
  }
  ASSERT_EQ(results.size(), 2);
  EXPECT_TRUE(results.GetTestPartResult(0).nonfatally_failed());
  EXPECT_EQ(results.GetTestPartResult(0).line_number(), line);
  EXPECT_HAS(results.GetTestPartResult(0).message(), "fences() == 0: counted 1");
  EXPECT_HAS(results.GetTestPartResult(0).message(), "more");
  EXPECT_TRUE(results.GetTestPartResult(1).fatally_failed());
  EXPECT_EQ(evaluations, 1);
  EXPECT_FALSE(went_on);
}

TEST(GtestMacros, PrintTheNotesOfAPassOnce) {
  ::testing::internal::CaptureStdout();
  for (int i = 0; i < 2; ++i) KBUDGET_EXPECT(measure([] {}), copies().to("OpenACCSpace") == 0);
  KBUDGET_EXPECT(measure([] {}), copies() == 0, fences().user() == 0);
  const std::string printed = ::testing::internal::GetCapturedStdout();
  EXPECT_HAS(printed, "kbudget: note: this run had no OpenACC backend");
  EXPECT_EQ(line_count(printed), 1);
}
