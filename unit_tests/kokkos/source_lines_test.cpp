#include "kokkos/without_debug_information.hpp"
#include "stacks/symbols.hpp"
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

TEST_F(SourceLines, AreExactForEveryEvent) {
  const int line = __LINE__;
  const Counts counts = measure([] {
    for (int i = 1; i <= 100; ++i) {
      launch(), Kokkos::fence();
      if (i % 25 == 0) Kokkos::fence();
    }
  });
  const std::string message = miss(check(counts, fences().user() == 0));
  EXPECT_HAS(message, "    100 at " + here(line + 3));
  EXPECT_HAS(message, "    4 at " + here(line + 4));
  EXPECT_LACKS(message, "partial");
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

TEST_F(SourceLines, PassOverStaticLibrariesWithoutDebugInformation) {
  const int line = __LINE__;
  const Counts in_kokkos = measure([] { Kokkos::fence_through_helper(); });
  const Counts in_archive = measure([] { archive::fence(); });
  const std::string message = miss(check(in_kokkos, fences() == 0)) + "\n" + miss(check(in_archive, fences() == 0));
  EXPECT_HAS(message + "\n", here(line + 1) + "\n");
  EXPECT_HAS(message, here(line + 2) + " via archive::fence");
  EXPECT_LACKS(message, "compile with");
}

TEST_F(SourceLines, SayWhenAllCallingCodeHasNoDebugInformation) {
  const std::string message = miss(check(measure([] { archive::fence_on_new_thread(); }), fences().user() == 0));
  EXPECT_HAS(message, "archive::fence");
  EXPECT_HAS(message, "the calling code in kokkos_tests has no debug information");
}

TEST_F(SourceLines, ReachTheUsersLineThroughUnoptimizedKokkos) {
  const int line = __LINE__;
  const Counts counts = measure([] { Kokkos::fence_from_depth(60); });
  EXPECT_HAS(miss(check(counts, fences() == 0)), here(line + 1));
}
