// Kokkos' containers and algorithms give right answers on the simulated GPU.

#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_Graph.hpp>
#include <Kokkos_NestedSort.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_StdAlgorithms.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <set>

#include "simulated_gpu/support.hpp"

namespace {

namespace algorithms = Kokkos::Experimental;

TEST(Containers, ADualViewHasTwoSides) {
  Kokkos::DualView<int*> dual("dual", 3);
  dual.view_host()(1) = 5;
  dual.modify_host();
  EXPECT_NE(dual.view_host().data(), dual.view_device().data());
  KBUDGET_EXPECT(kbudget::measure([&] { dual.sync_device(); }), kbudget::copies().cross_space().bytes() == 12);
  EXPECT_EQ(on_host(dual.view_device()), (std::vector{0, 5, 0}));
}

TEST(Containers, ScatterMapAndDynamicRank) {
  const Ints counts("counts", 3);
  const Kokkos::Experimental::ScatterView<int*> scatter(counts);
  const Kokkos::UnorderedMap<int, int> map(64);
  const Kokkos::DynRankView<int> square("square", 2, 2);
  Kokkos::parallel_for(
      100, KOKKOS_LAMBDA(int i) {
        scatter.access()(i % 3) += 1;
        map.insert(i % 10, i % 10);
        if (i < 4) square(i % 2, i / 2) = i;
      });
  Ints result = counts;
  Kokkos::Experimental::contribute(result, scatter);
  EXPECT_EQ(on_host(counts), (std::vector{34, 33, 33}));
  EXPECT_EQ(map.size(), 10U);
  EXPECT_EQ(on_host(Ints(square.data(), 4)), (std::vector{0, 1, 2, 3}));
}

TEST(Containers, SortingCopiesNothing) {
  const Ints plain = on_device({3, 1, 2});
  const Ints reversed = on_device({1, 3, 2});
  const Ints keys = on_device({30, 10, 20});
  const Ints values = on_device({0, 1, 2});
  const auto counts = kbudget::measure([&] {
    Kokkos::sort(Gpu(), plain);
    Kokkos::sort(Gpu(), reversed, [](int a, int b) { return a > b; });
    Kokkos::Experimental::sort_by_key(Gpu(), keys, values);
  });
  KBUDGET_EXPECT(counts, kbudget::copies() == 0, kbudget::fences() == 0, kbudget::allocations() == 0);
  EXPECT_EQ(on_host(plain), (std::vector{1, 2, 3}));
  EXPECT_EQ(on_host(reversed), (std::vector{3, 2, 1}));
  Kokkos::sort(reversed, [](int a, int b) { return a < b; });
  EXPECT_EQ(on_host(reversed), (std::vector{1, 2, 3}));
  EXPECT_EQ(on_host(keys), (std::vector{10, 20, 30}));
  EXPECT_EQ(on_host(values), (std::vector{1, 2, 0}));
}

TEST(Containers, ThreadsOfATeamDrawDifferentNumbers) {
  const Kokkos::Random_XorShift64_Pool<> pool(1);
  const Kokkos::View<std::uint64_t*> drawn("drawn", 64);
  Kokkos::parallel_for(
      Kokkos::TeamPolicy<>(4, 16), KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& member) {
        auto generator = pool.get_state();
        member.team_barrier();
        drawn((16 * member.league_rank()) + member.team_rank()) = generator.urand64();
        pool.free_state(generator);
      });
  const auto numbers = on_host(drawn);
  EXPECT_EQ(std::set(numbers.begin(), numbers.end()).size(), 64U);
}

TEST(Containers, StandardAlgorithms) {
  const Ints values = on_device({5, 2, 8, 2, 7});
  const Ints out("out", 5);
  EXPECT_EQ(algorithms::count(Gpu(), values, 2), 2);
  EXPECT_EQ(algorithms::max_element(Gpu(), values) - algorithms::begin(values), 2);
  algorithms::exclusive_scan(Gpu(), values, out, 1);
  EXPECT_EQ(on_host(out), (std::vector{1, 6, 8, 16, 18}));
  Kokkos::parallel_for(
      Kokkos::TeamPolicy<>(1, 4), KOKKOS_LAMBDA(const Kokkos::TeamPolicy<>::member_type& team) {
        algorithms::sort_team(team, values);
        algorithms::reverse_copy(team, values, out);
      });
  EXPECT_EQ(on_host(out), (std::vector{8, 7, 5, 2, 2}));
}

TEST(Containers, AGraphRunsItsKernelsInOrder) {
  const Ints values("values", 4);
  const Kokkos::View<int> sum("sum");
  auto graph = Kokkos::Experimental::create_graph<Gpu>([&](const auto& root) {
    root.then_parallel_for(
            Kokkos::RangePolicy<>(0, 4), KOKKOS_LAMBDA(int i) { values(i) += i; })
        .then_parallel_reduce(Kokkos::RangePolicy<>(0, 4), KOKKOS_LAMBDA(int i, int& s) { s += values(i); }, sum);
  });
  graph.submit();
  KBUDGET_EXPECT(kbudget::measure([&] { graph.submit(); }), kbudget::fences() == 0);
  EXPECT_EQ(on_host(sum), std::vector{12});
}

}  // namespace
