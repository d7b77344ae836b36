#include <numeric>

#include "simulated_gpu/support.hpp"

namespace {

TEST(RangeKernels, VisitEachIndexOnce) {
  for (const int end : {3, 4, 5, 1000}) {
    const Ints visits("visits", 1000);
    Kokkos::parallel_for(Kokkos::RangePolicy<>(3, end), KOKKOS_LAMBDA(int i) { ++visits(i); });
    std::vector<int> expected(1000);
    std::fill(expected.begin() + 3, expected.begin() + end, 1);
    EXPECT_EQ(on_host(visits), expected);
  }
}

template <Kokkos::Iterate Order>
void expect_each_point_once() {
  const Kokkos::View<int***> visits("visits", 4, 3, 5);
  const Kokkos::MDRangePolicy<Kokkos::Rank<3, Order, Order>, Kokkos::IndexType<int>> box({-2, 1, 0}, {2, 4, 5});
  Kokkos::parallel_for(box, KOKKOS_LAMBDA(int i, int j, int k) { ++visits(i + 2, j - 1, k); });
  EXPECT_EQ(on_host(visits), std::vector<int>(60, 1));
  int sum = 0;
  Kokkos::parallel_reduce(box, KOKKOS_LAMBDA(int i, int j, int k, int& s) { s += i * j * k; }, sum);
  EXPECT_EQ(sum, -2 * 6 * 10);
}

TEST(RangeKernels, VisitEachPointOfABoxOnce) {
  expect_each_point_once<Kokkos::Iterate::Left>();
  expect_each_point_once<Kokkos::Iterate::Right>();
}

struct Histogram {
  struct Tag {};
  using value_type = int[];  // NOLINT(modernize-avoid-c-arrays): how Kokkos spells an array reduction
  int value_count = 3;
  void operator()(Tag /*tag*/, int i, int* counts) const { ++counts[i % value_count]; }
};

TEST(RangeKernels, ReduceIntoAnyMemory) {
  const Ints values = on_device({4, -7, 9, 2, 9, 0});
  const auto add = KOKKOS_LAMBDA(int i, int& sum) { sum += values(i); };
  const Kokkos::View<int> device("device");
  const Kokkos::View<int, Kokkos::SharedHostPinnedSpace> pinned("pinned");
  Kokkos::parallel_reduce(6, add, device);
  Kokkos::parallel_reduce(6, add, pinned);
  Kokkos::fence();
  EXPECT_EQ(on_host(device), std::vector{17});
  EXPECT_EQ(pinned(), 17);

  Kokkos::MinLoc<int, int>::value_type least;
  int sum = 0;
  Kokkos::parallel_reduce(
      6,
      KOKKOS_LAMBDA(int i, Kokkos::MinLoc<int, int>::value_type& best, int& s) {
        if (values(i) < best.val) best = {values(i), i};
        s += values(i);
      },
      Kokkos::MinLoc<int, int>(least), sum);
  EXPECT_EQ(least.loc, 1);
  EXPECT_EQ(sum, 17);

  const Ints counts("counts", 3);
  Kokkos::parallel_reduce(Kokkos::RangePolicy<Histogram::Tag>(0, 10), Histogram(), counts);
  EXPECT_EQ(on_host(counts), (std::vector{4, 3, 3}));
}

TEST(RangeKernels, GiveTheIdentityForNoWork) {
  int product = 7;
  Kokkos::parallel_reduce(0, KOKKOS_LAMBDA(int, int& p) { p = 0; }, Kokkos::Prod<int>(product));
  EXPECT_EQ(product, 1);
  const Kokkos::View<int> device("device");
  Kokkos::parallel_reduce(
      Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {0, 3}), KOKKOS_LAMBDA(int, int, int& p) { p = 0; },
      Kokkos::Prod<int, Gpu>(device));
  EXPECT_EQ(on_host(device), std::vector{1});
  int total = 7;
  Kokkos::parallel_scan(0, KOKKOS_LAMBDA(int, int& sum, bool) { ++sum; }, total);
  EXPECT_EQ(total, 0);
}

TEST(RangeKernels, Scan) {
  for (const int size : {1, 2, 101}) {
    const Ints sums("sums", size);
    int total = 0;
    Kokkos::parallel_scan(
        size,
        KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
          sum += i + 1;
          if (is_final) sums(i) = sum;
        },
        total);
    std::vector<int> expected(sums.size());
    std::iota(expected.begin(), expected.end(), 1);
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    EXPECT_EQ(on_host(sums), expected);
    EXPECT_EQ(total, expected.back());
  }
}

}  // namespace
