// Accesses out of bounds, and after a free.
#include <vector>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

TEST(OutOfBounds, IsAnIndexPastTheEnd) {
  const DeviceView values("values", length);
  std::string line;
  AT(line, const auto set = KOKKOS_LAMBDA(int i) { values(i) = 1; });
  const Counts counts = run_kernel(length + 1, set);
  EXPECT_ONLY(counts, .out_of_bounds().named("values"));
  EXPECT_HAS(hazard_text(counts), "iteration 100 of kernel \"kernel\" writes \"values\"(100) at " + line);
  EXPECT_HAS(hazard_text(counts), "but its extent is 100");
  EXPECT_NONE(run_kernel(length, set));
}

TEST(OutOfBounds, IsAnIndexPastItsOwnExtentWithinTheView) {
  const Kokkos::View<double**> field("field", 4, 6);
  const DeviceView out("out", 1);
  const Counts counts = run_kernel(1, KOKKOS_LAMBDA(int i) { out(0) = field(i + 4, 2); });
  EXPECT_ONLY(counts, .out_of_bounds().named("field"));
  EXPECT_HAS(hazard_text(counts), "reads \"field\"(4, 2)");
  EXPECT_HAS(hazard_text(counts), "but its extents are (4, 6)");
  const auto part = half(DeviceView("whole", length), 1);
  EXPECT_ONLY(
      run_kernel(1, KOKKOS_LAMBDA(int i) { Kokkos::atomic_inc(&part(i - 1)); }), .out_of_bounds().named("whole"));
  EXPECT_NONE(run_kernel(1, KOKKOS_LAMBDA(int i) { out(0) = static_cast<double>(&field(i + 4, 2) - &field(0, 2)); }));
}

TEST(OutOfBounds, IsFoundThroughAPointerHoweverFar) {
  const Ints values("values", 101);
  const Ints done("done", 3);
  for (const std::int64_t index : {-1L, 101L, 102L, 5000L, 2'000'000'000L, -2'000'000'000L, 1L << 58U}) {
    Kokkos::deep_copy(done, 0);
    const Counts counts = run_kernel(3, [=, first = values.data()](int i) {
      if (i == 1) first[index] = 7;
      done(i) = 1;
    });
    EXPECT_ONLY(counts, .out_of_bounds());
    if (index == 101) {
      EXPECT_HAS(hazard_text(counts), "writes \"values\"(101)");
    }
    EXPECT_EQ(on_host(done)(2), 1) << index;
  }
}

TEST(OutOfBounds, IsFoundOnEitherSideOfANullPointer) {
  const DeviceView out("out", 1);
  const DeviceView missing;
  for (int page = -10; page <= 10; ++page) {
    const auto read = [=, first = missing.data()](int /*i*/) { out(0) = first[page * 512L]; };
    const auto write = [=, first = missing.data()](int /*i*/) { first[page * 512L] = 1; };
    EXPECT_ONLY(run_kernel(1, read), .out_of_bounds());
    EXPECT_ONLY(run_kernel(1, write), .out_of_bounds());
  }
}

TEST(OutOfBounds, ThatRunsAwaySpoilsNoOtherView) {
  const DeviceView values("values", length);
  const DeviceView next("next", length);
  EXPECT_ONLY(run_kernel(1,
                         [first = values.data()](int /*i*/) {
                           for (int k = 0; k < 100'000'000; ++k) first[k] = 1;
                         }),
              .out_of_bounds().named("values"));
  EXPECT_EQ(sum_on_host(on_host(next)), 0);
}

TEST(OutOfBounds, IsFoundInScratch) {
  const auto with = [](int reserved, int size, int index) {
    return run_kernel(
        with_scratch<double>(Teams(3, 2), reserved), KOKKOS_LAMBDA(const Team& team) {
          const Scratch<double> first(team.team_scratch(0), size);
          if (team.team_rank() == 0) (index < 100 ? first(index) : first.data()[index]) = 1;
          team.team_barrier();
        });
  };
  EXPECT_NONE(with(16, 8, 7));
  EXPECT_ONLY(with(16, 8, 8), .out_of_bounds().named("level 0 scratch"));
  EXPECT_ONLY(with(16, 8, 100), .out_of_bounds().named("level 0 scratch"));
  const Counts too_little = with(4, 8, 0);
  EXPECT_ONLY(too_little, .out_of_bounds());
  EXPECT_HAS(hazard_text(too_little), "set_scratch_size");
}

TEST(OutOfBounds, IsFoundInCopiesAndHostCode) {
  const SharedView values("values", length);
  const Kokkos::View<double**, Kokkos::SharedSpace> field("field", 4, 6);
  const HostView source("source", length + 1);
  EXPECT_ONLY(run([&] { Kokkos::deep_copy(DeviceView(values.data(), length + 1), source); }),
              .out_of_bounds().named("values"));
  EXPECT_ONLY(run([&] { values.data()[length] = 1; }), .out_of_bounds().named("values"));
  EXPECT_ONLY(run([&] { field(4, 0) = 1; }), .out_of_bounds().named("field"));
}

TEST(AfterFree, IsAPointerThatAResizeHasLeftBehind) {
  DeviceView values("values", length);
  const DeviceView unmanaged(values.data(), length);
  std::string resize;
  AT(resize, Kokkos::resize(values, std::size_t{2} * length));
  // An allocator would have given the address away by now.
  std::vector<DeviceView> others;
  for (int i = 0; i < 200; ++i) others.assign(2, DeviceView("other", length));
  const Counts counts = run([&] { write_on_gpu(unmanaged); });
  EXPECT_ONLY(counts, .after_free().named("values"));
  EXPECT_HAS(hazard_text(counts), "iteration 0 of kernel \"write\" writes \"values\"(0)");
  EXPECT_HAS(hazard_text(counts), "after host code from " + resize + " freed it");
  EXPECT_EQ(sum_on_host(on_host(others[0])), 0);
  EXPECT_ONLY(run([&] { on_host(unmanaged); }), .after_free().named("values"));
  EXPECT_NONE(run([&] { write_on_gpu(values); }));
}

TEST(AfterFree, IsFoundInHostCode) {
  const double* const first = PinnedView("pinned", length).data();
  EXPECT_ONLY(run([&] { EXPECT_EQ(first[3] + first[4], 0); }), .after_free().named("pinned"));
}

}  // namespace
}  // namespace programs
