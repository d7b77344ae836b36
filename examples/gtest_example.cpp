#include <kbudget/gtest.hpp>

#include "smoother.hpp"

using namespace kbudget;

TEST(Smoother, StaysOnTheDevice) {
  const Kokkos::View<double*> field("field", 1024);
  const Counts counts = measure([&] { smooth(field, 10); });
  KBUDGET_EXPECT(counts, copies() == 0, fences().user() == 0, kernels().user().per("step") == 1);
}

// It fails on purpose.
TEST(ChattySmoother, NeitherCopiesNorWaits) {
  const Kokkos::View<double*> field("field", 1024);
  const Counts counts = measure([&] { smooth(field, 10, /*chatty=*/true); });
  KBUDGET_EXPECT(counts, copies() == 0, fences().user().per("step") == 0);
}

TEST(Smoother, CostsNoMoreForLargerFields) {
  const Kokkos::View<double*> few("field", 8);
  const Kokkos::View<double*> many("field", 4096);
  const Counts small = measure([&] { smooth(few, 10); });
  const Counts large = measure([&] { smooth(many, 10); });
  KBUDGET_EXPECT(large - small, kernels().user() == 0, fences().user() == 0);
}

TEST(RecordedSmoother, MeetsItsBudgetFile) {
  const Kokkos::View<double*> field("field", 1024);
  const Counts counts = measure([&] { smooth(field, 10); });
  KBUDGET_EXPECT(counts, budget_file("smoother.budget"));
}

// It ends the program on purpose.
TEST(ChattySmoother, StopsAtTheFence) {
  const Kokkos::View<double*> field("field", 1024);
  const Trap trap(fences().user().in("step"));
  smooth(field, 10, /*chatty=*/true);
  FAIL() << "the trap was not sprung";
}
