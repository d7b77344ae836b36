#include "core/symbols.hpp"
#include "support/kokkos.hpp"

using namespace kbudget;

namespace blas {
namespace {
[[gnu::noinline]] void norm() { Kokkos::fence("norm"); }
}  // namespace
}  // namespace blas

class SourceLines : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!detail::can_read_lines()) GTEST_SKIP() << "built without libbacktrace";
  }
  static std::string here(int line) { return "source_lines_test.cpp:" + std::to_string(line); }
};

TEST_F(SourceLines, TellTwoUnnamedFencesApart) {
  const int line = __LINE__;
  const Counts counts = measure([] {
    for (int i = 0; i < 3; ++i) Kokkos::fence();
    Kokkos::fence();
  });
  const std::string message = miss(check(counts, fences() == 0));
  EXPECT_HAS(message, "    3 at " + here(line + 2));
  EXPECT_HAS(message, "    1 at " + here(line + 3));
}

TEST_F(SourceLines, SayWhenOnlySomeEventsWereTraced) {
  const int line = __LINE__;
  const Counts counts = measure([] {
    for (int i = 0; i < 100; ++i) launch(), Kokkos::fence();
  });
  EXPECT_HAS(miss(check(counts, fences().user() == 0)), here(line + 2) + " (partial: 16 of 100 traced)");
}

TEST_F(SourceLines, LookPastANamedLibrary) {
  const int line = __LINE__;
  const Counts counts = measure([] { blas::norm(); });
  EXPECT_LACKS(miss(check(counts, fences() == 0)), here(line + 1));
  setenv("KBUDGET_LOOK_PAST", "other,blas", 1);
  EXPECT_HAS(miss(check(counts, fences() == 0)), here(line + 1) + " via blas::norm");
  unsetenv("KBUDGET_LOOK_PAST");
  EXPECT_ERROR(look_past(""), "needs the name");
}
