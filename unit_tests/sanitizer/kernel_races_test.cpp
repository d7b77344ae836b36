// Races between the iterations of one kernel.
#include <Kokkos_Bitset.hpp>
#include <Kokkos_ScatterView.hpp>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

template <class View>
void expect_race_in_histogram() {
  const View bins("bins", 16);
  std::string line;
  AT(line, const auto count = KOKKOS_LAMBDA(int i) { bins(i % 16) += 1; });
  const Counts counts = run_kernel(length, count);
  EXPECT_ONLY(counts, .races().within_kernel().named("bins"));
  EXPECT_HAS(hazard_text(counts), "iteration 16 reads \"bins\"(0) at " + line);
  EXPECT_HAS(hazard_text(counts), "and iteration 0 writes it at " + line + "; use Kokkos::atomic_add");
  EXPECT_NONE(run_kernel(length, KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&bins(i % 16), 1); }));
}

TEST(KernelRaces, AreFoundInEachKindOfMemory) {
  expect_race_in_histogram<DeviceView>();
  expect_race_in_histogram<SharedView>();
  expect_race_in_histogram<PinnedView>();
  expect_race_in_histogram<Kokkos::View<char*>>();
}

TEST(KernelRaces, DoNotDependOnTheOrderOrTheValues) {
  const DeviceView values("values", length);
  for (const int neighbour : {-1, 1}) {
    const Counts counts = run_kernel(Range(1, length - 1), KOKKOS_LAMBDA(int i) { values(i) = values(i + neighbour); });
    EXPECT_ONLY(counts, .within_kernel());
    EXPECT_HAS(hazard_text(counts),
               neighbour < 0 ? "iteration 2 reads \"values\"(1)" : "iteration 2 writes \"values\"(2)");
  }
  EXPECT_NONE(run_kernel(length / 2, KOKKOS_LAMBDA(int i) { values(2 * i) += values((2 * i) + 1) + values(1); }));
}

TEST(KernelRaces, AreFoundBetweenIterationsThatLieFarApart) {
  constexpr int size = 200'000;
  const DeviceView values("values", size);
  const Counts counts =
      run_kernel(size, KOKKOS_LAMBDA(int i) { values(i) = i + (i == size - 1 ? values(70'001) : 0); });
  EXPECT_HAS(hazard_text(counts), "iteration 199999 reads \"values\"(70001)");
  EXPECT_HAS(hazard_text(counts), "and iteration 70001 writes it");
}

TEST(KernelRaces, NameAllIndices) {
  const Kokkos::View<double**> field("field", 10, 12);
  using Box = Kokkos::MDRangePolicy<Kokkos::Rank<2>>;
  const Counts counts =
      run_kernel(Box({2, 3}, {9, 11}), KOKKOS_LAMBDA(int i, int j) { field(i, j) = field(i, j - 1) + 1; });
  EXPECT_HAS(hazard_text(counts), "iteration (2, 4) reads \"field\"(2, 3)");
  EXPECT_HAS(hazard_text(counts), "and iteration (2, 3) writes it");
}

TEST(KernelRaces, AreFoundInReductionsAndScans) {
  const Ints values("values", length + 1);
  int sum = 0;
  EXPECT_ONLY(
      run([&] { Kokkos::parallel_reduce(length, KOKKOS_LAMBDA(int /*i*/, int& part) { part += values(0)++; }, sum); }),
      .within_kernel());
  const auto scan_into = [&](int shift) {
    return run([&] {
      Kokkos::parallel_scan(
          length, KOKKOS_LAMBDA(int i, int& prefix, bool is_final) {
            prefix += values(i);
            if (is_final) values(i + shift) = prefix;
          });
    });
  };
  EXPECT_ONLY(scan_into(1), .within_kernel());
  EXPECT_NONE(scan_into(0));
}

TEST(KernelRaces, IncludeTakingANumberForASlotThatLooksFree) {
  const Ints slots("slots", 10);
  const Ints next("next", 1);
  EXPECT_ONLY(run_kernel(
                  length,
                  KOKKOS_LAMBDA(int i) {
                    if (slots(i % 10) == 0) slots(i % 10) = 1 + Kokkos::atomic_fetch_add(&next(0), 1);
                  }),
              .within_kernel().named("slots"));
  Kokkos::deep_copy(slots, 0);
  EXPECT_NONE(run_kernel(
      length, KOKKOS_LAMBDA(int i) {
        if (Kokkos::atomic_compare_exchange(&slots(i % 10), 0, -1) == 0)
          Kokkos::atomic_store(&slots(i % 10), 1 + Kokkos::atomic_fetch_add(&next(0), 1));
      }));
}

TEST(KernelRaces, IncludeAnAtomicBesideAPlainAccess) {
  const Ints sum("sum", 1);
  const Ints out("out", length);
  for (const int plain : {0, length - 1}) {
    const Counts counts = run_kernel(
        length, KOKKOS_LAMBDA(int i) {
          if (i == plain) sum(0) = 0;
          Kokkos::atomic_inc(&sum(0));
        });
    EXPECT_ONLY(counts, .within_kernel().named("sum"));
    EXPECT_HAS(hazard_text(counts), "make the plain access atomic too");
    EXPECT_ONLY(run_kernel(
                    length,
                    KOKKOS_LAMBDA(int i) {
                      if (i == plain) out(i) = sum(0);
                      Kokkos::atomic_inc(&sum(0));
                    }),
                .within_kernel().named("sum"));
  }
}

TEST(KernelRaces, AreNotTheFirstGuessOfACompareAndExchange) {
  const Ints sum("sum", 1);
  const Ints out("out", length);
  const auto add_unless = [&](int only_reads) {
    return run_kernel(
        length, KOKKOS_LAMBDA(int i) {
          int guess = out(i) = sum(0);
          for (int old = 0; i != only_reads; guess = old) {
            old = Kokkos::atomic_compare_exchange(&sum(0), guess, guess + 1);
            if (old == guess) break;
          }
        });
  };
  EXPECT_NONE(add_unless(-1));
  EXPECT_EQ(on_host(sum)(0), length);
  for (const int only_reads : {0, 7, length - 1}) EXPECT_ONLY(add_unless(only_reads), .within_kernel().named("sum"));
}

TEST(KernelRaces, CannotBeSoughtAmongTooManyIterations) {
  const Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>> too_many(0, (std::int64_t{1} << 34U) + 1);
  EXPECT_THROW(Kokkos::parallel_for(too_many, KOKKOS_LAMBDA(std::int64_t){}), std::length_error);
  const Ints sum("sum", 1);
  EXPECT_ONLY(run_kernel(length, KOKKOS_LAMBDA(int) { ++sum(0); }), .within_kernel());
}

TEST(KernelRaces, AreNotWritersOfOneValue) {
  struct Pair {
    double first;
    int second;
    int third;
  };
  const Ints flag("flag", 1);
  const Ints out("out", length);
  const Kokkos::View<Pair*> pairs("pairs", length + 1);
  EXPECT_NONE(run_kernel(
      length, KOKKOS_LAMBDA(int i) {
        if (i % 3 == 1) flag(0) = 1;
        pairs(length) = pairs(i);
      }));
  EXPECT_ONLY(run_kernel(length, KOKKOS_LAMBDA(int i) { flag(0) = i == length - 1 ? 2 : 1; }), .within_kernel());
  EXPECT_ONLY(run_kernel(
                  length,
                  KOKKOS_LAMBDA(int i) {
                    pairs(i).third = i / 50;
                    pairs(length) = pairs(i);
                  }),
              .within_kernel());
  EXPECT_ONLY(run_kernel(length, KOKKOS_LAMBDA(int i) { i == 0 ? flag(0) = 1 : out(i) = flag(0); }), .within_kernel());
}

TEST(KernelRaces, AreNotNeighbouringBytesOrKokkosContainers) {
  const Kokkos::View<char*> bytes("bytes", length);
  const DeviceView sums("sums", 4);
  const auto scatter = Kokkos::Experimental::create_scatter_view(sums);
  const Kokkos::Bitset<> bits(length);
  EXPECT_NONE(run_kernel(
      length, KOKKOS_LAMBDA(int i) {
        bytes(i) += static_cast<char>(i);
        scatter.access()(i % 4) += 1;
        if (!bits.test(static_cast<unsigned>(i / 2))) bits.set(static_cast<unsigned>(i / 2));
      }));
}

struct SumThatKeepsItsValue {
  int value = 0;

  KOKKOS_FUNCTION SumThatKeepsItsValue operator+=(const SumThatKeepsItsValue& other) const {
    return {value + other.value};
  }
};

TEST(Reductions, JoinPartialResults) {
  SumThatKeepsItsValue sum;
  Kokkos::parallel_reduce(length, KOKKOS_LAMBDA(int /*i*/, SumThatKeepsItsValue& part) { ++part.value; }, sum);
  EXPECT_LT(sum.value, length);

  const Ints totals("totals", 2);
  Kokkos::parallel_for(
      Teams(1, 1, 8), KOKKOS_LAMBDA(const Team& team) {
        SumThatKeepsItsValue wrong;
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(team, 80), [](int /*i*/, SumThatKeepsItsValue& part) { ++part.value; }, wrong);
        totals(0) = wrong.value;
        Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, 80), [](int /*i*/, int& part) { ++part; }, totals(1));
      });
  EXPECT_EQ(on_host(totals)(0), 10);
  EXPECT_EQ(on_host(totals)(1), 80);
}

TEST(Scans, ThatIgnoreFinalGoWrong) {
  for (const bool heeds_final : {true, false}) {
    const Ints values("values", length);
    Kokkos::deep_copy(values, 1);
    Kokkos::parallel_scan(
        length, KOKKOS_LAMBDA(int i, int& prefix, bool is_final) {
          prefix += values(i);
          if (is_final || !heeds_final) values(i) = prefix;
        });
    EXPECT_EQ(on_host(values)(length - 1) == length, heeds_final);
  }
}

}  // namespace
}  // namespace programs
