#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <Kokkos_StdAlgorithms.hpp>

#include "simulated_gpu/support.hpp"

namespace {

TEST(Thrust, SortsStablyOnAStream) {
  const auto policy = thrust::cuda::par.on(Gpu().cuda_stream());
  const Ints keys = on_device({30, 10, 30, 20});
  const Ints values = on_device({0, 1, 2, 3});
  const auto counts =
      kbudget::measure([&] { thrust::sort_by_key(policy, keys.data(), keys.data() + 4, values.data()); });
  KBUDGET_EXPECT(counts, kbudget::copies() == 0, kbudget::fences().implied().on(Gpu()) == 1);
  EXPECT_EQ(on_host(keys), (std::vector{10, 20, 30, 30}));
  EXPECT_EQ(on_host(values), (std::vector{1, 3, 0, 2}));
  thrust::sort(policy, Kokkos::Experimental::begin(values), Kokkos::Experimental::end(values), thrust::greater<>());
  EXPECT_EQ(on_host(values), (std::vector{3, 2, 1, 0}));
}

TEST(Thrust, Scans) {
  const Ints keys = on_device({7, 7, 8, 8});
  const Ints in = on_device({1, 2, 3, 4});
  const Ints out("out", 4);
  EXPECT_EQ(thrust::inclusive_scan(thrust::device, in.data(), in.data() + 4, out.data()), out.data() + 4);
  EXPECT_EQ(on_host(out), (std::vector{1, 3, 6, 10}));
  thrust::exclusive_scan(thrust::device, out.data(), out.data() + 4, out.data(), 5);
  EXPECT_EQ(on_host(out), (std::vector{5, 6, 9, 15}));
  thrust::inclusive_scan_by_key(thrust::device, keys.data(), keys.data() + 4, in.data(), out.data());
  EXPECT_EQ(on_host(out), (std::vector{1, 3, 3, 7}));
  thrust::exclusive_scan_by_key(thrust::device, keys.data(), keys.data() + 4, in.data(), out.data(), 10);
  EXPECT_EQ(on_host(out), (std::vector{10, 11, 10, 13}));
  thrust::transform_inclusive_scan(thrust::device, in.data(), in.data() + 4, out.data(), thrust::negate<>(),
                                   thrust::minimum<int>());
  EXPECT_EQ(on_host(out), (std::vector{-1, -2, -3, -4}));
}

TEST(Thrust, ChoosesTheSideByItsPointers) {
  const Ints values = on_device({3, 1, 2});
  const thrust::device_ptr<int> first = thrust::device_pointer_cast(values.data());
  thrust::sort(first, first + 3);
  EXPECT_EQ(thrust::exclusive_scan(first, first + 3, first) - first, 3);
  const auto counts = kbudget::measure([&] {
    first[0] = 9;
    EXPECT_EQ(static_cast<int>(first[2]), 3);
  });
  KBUDGET_EXPECT(counts, kbudget::copies().cross_space() == 2);
  EXPECT_EQ(on_host(values), (std::vector{9, 1, 3}));

  std::vector on_the_host{2, 1};
  KBUDGET_EXPECT(kbudget::measure([&] { thrust::sort(on_the_host.begin(), on_the_host.end()); }),
                 kbudget::fences() == 0);
  EXPECT_EQ(on_the_host, (std::vector{1, 2}));
}

}  // namespace
