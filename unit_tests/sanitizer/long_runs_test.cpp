// Faults in few iterations or late steps.
#include <vector>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

TEST(LongRuns, HaveAHazardForEachStepInWhichAFewCellsReadHostMemory) {
  constexpr int cells = 1'000'000;
  const DeviceView field("field", cells);
  const HostView source("source", length);
  double* const values = field.data();
  const Counts counts = run([&] {
    for (int step = 0; step < 10; ++step) {
      Kokkos::parallel_for(cells, KOKKOS_LAMBDA(int i) { values[i] += i / length == 4321 ? source(i % length) : 1; });
    }
  });
  KBUDGET_EXPECT(counts, hazards() == 10, hazards().wrong_side().named("source") == 10);
}

TEST(LongRuns, ShowASyncThatIsMissedFromALateStepOn) {
  constexpr int cells = 50'000;
  Dual forcing("forcing", cells);
  const double* const values = forcing.view_device().data();
  const Counts counts = run([&] {
    for (int step = 0; step < 205; ++step) {
      forcing.view_host()(cells / 3) = step;
      forcing.modify_host();
      if (step < 200) forcing.sync_device();
      Kokkos::parallel_for(
          cells, KOKKOS_LAMBDA(int i) {
            if (values[i] < 0) Kokkos::abort("negative");
          });
    }
  });
  KBUDGET_EXPECT(counts, hazards() == 5, hazards().stale() == 5, copies().wasted() == 0);
}

TEST(LongRuns, WasteNoCopyThatOneCellOrALateStepNeeds) {
  constexpr int cells = 200'000;
  const DeviceView flags("flags", length);
  const DeviceView table("table", length);
  const auto flags_on_host = Kokkos::create_mirror_view(flags);
  const Counts counts = run([&] {
    Kokkos::deep_copy(table, HostView("table on the host", length));
    for (int step = 0; step < 60; ++step) {
      Kokkos::parallel_for(
          cells, KOKKOS_LAMBDA(int i) {
            if (i == cells / 3) flags(0) = flags(1) + (step >= 50 ? table(7) : 0);
          });
      Kokkos::deep_copy(flags_on_host, flags);
      sum_on_host(flags_on_host);
    }
    Kokkos::deep_copy(table, 1);
  });
  KBUDGET_EXPECT(counts, copies() == 61, copies().wasted() == 0, hazards() == 0);
}

TEST(LongRuns, FindWasteAmongMoreThanAHundredThousandParts) {
  constexpr int parts = 140'000;
  const DeviceView data("data", std::size_t{2} * parts);
  double* const values = data.data();
  const auto write_every_other = [&](int first) {
    Kokkos::parallel_for(parts, KOKKOS_LAMBDA(int i) { values[(2 * i) + first] = 1; });
  };
  const auto fill_and_write = [&](int second) {
    return run([&] {
      Kokkos::deep_copy(data, 2);
      write_every_other(0);
      write_every_other(second);
      Kokkos::deep_copy(Kokkos::create_mirror_view(data), data);
    })[fills().wasted()];
  };
  EXPECT_EQ(fill_and_write(1), 1);
  EXPECT_EQ(fill_and_write(0), 0);
}

}  // namespace
}  // namespace programs
