#include <csignal>
#include <vector>

#include "sanitizer/programs.hpp"

namespace programs {

struct Halves {
  DeviceView first;
  DeviceView second;

  static KOKKOS_INLINE_FUNCTION void store(double& to) { to = 1; }
  static constexpr int line_of_store = __LINE__ - 1;
  [[gnu::noinline]] static KOKKOS_FUNCTION double load(const double& from) { return from; }
  static constexpr int line_of_load = __LINE__ - 1;
  KOKKOS_FUNCTION void operator()(int i) const {
    first(i) = load(second(i));
    if (i == length - 1) store(second(i));
  }
};

namespace {

using namespace kbudget;
using Unmanaged = Kokkos::View<double*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

TEST(Races, NameTheViewBothLinesAndTheFix) {
  const PinnedView flags("flags", length);
  std::string launch;
  std::string read;
  std::string write;
  AT(write, const auto set = KOKKOS_LAMBDA(int i) { flags(i) = 1; });
  const Counts counts = run([&] {
    AT(launch, Kokkos::parallel_for("set", length, set));
    AT(read, EXPECT_EQ(flags(7), 1));
  });
  KBUDGET_EXPECT(counts, hazards() == 1, hazards().races().named("flags") == 1, hazards().stale() == 0);
  const std::string text = hazard_text(counts);
  EXPECT_HAS(text, "race on \"flags\": host code reads it at " + read);
  EXPECT_HAS(text, "while kernel \"set\" may still write it at " + write + " (launched at " + launch +
                       "); fence that instance between them");
}

TEST(Races, NameTheAccessesOfBothKernelsThroughFunctorsAndHelpers) {
  const DeviceView data("data", length);
  const Halves earlier{DeviceView("a", length), data};
  const Halves later{DeviceView("b", length), data};
  const Gpu other = new_instance();
  std::string first;
  std::string second;
  const Counts counts = run([&] {
    AT(first, Kokkos::parallel_for("one", Range(other, 0, length), earlier));
    AT(second, Kokkos::parallel_for("two", length, later));
  });
  const std::string text = hazard_text(counts);
  EXPECT_HAS(text, "\"two\" reads it at " + at_line(__FILE__, Halves::line_of_load) + " (launched at " + second);
  EXPECT_HAS(text, "still write it at " + at_line(__FILE__, Halves::line_of_store) + " (launched at " + first);
}

TEST(Races, AreNotTheHeadersOfEmptyViews) {
  DeviceView view("view", length);
  EXPECT_EQ(hazards_in([&] {
              for (int i = 0; i < 3; ++i) {
                Kokkos::resize(view, 0);
                const DeviceView on_instance(Kokkos::view_alloc(new_instance(), "on an instance"), 0);
                const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
                const auto back = Kokkos::create_mirror_view_and_copy(Gpu::memory_space(), on_host);
                Kokkos::resize(view, length);
              }
            }),
            0);
}

TEST(Races, NeedAFenceOfTheRightInstance) {
  const DeviceView data("data", length);
  const Gpu a = new_instance();
  const Gpu b = new_instance();
  const auto hand_over = [&](const auto& between) {
    return hazards_in([&] {
      write_on_gpu(data, a);
      between();
      read_on_gpu(data, b);
    });
  };
  EXPECT_EQ(hand_over([] {}), 1);
  EXPECT_EQ(hand_over([&] { b.fence(); }), 1);
  EXPECT_EQ(hand_over([&] { Gpu().fence(); }), 1);
  EXPECT_EQ(hand_over([&] { a.fence(); }), 0);
  EXPECT_EQ(hand_over([] { Kokkos::fence(); }), 0);
}

TEST(Races, AreSeenThroughRawPointersAndUnmanagedViews) {
  const DeviceView data("data", length);
  double* const raw = data.data();
  const Gpu other = new_instance();
  KBUDGET_EXPECT(run([&] {
                   Kokkos::parallel_for(1, KOKKOS_LAMBDA(int) { raw[length - 1] = 0; });
                   read_on_gpu(DeviceView(raw, length), other);
                 }),
                 hazards() == 1, hazards().races().named("data") == 1);
}

TEST(Races, AreNotReadersHalvesAlternateElementsOrAHeldView) {
  const SharedView data("data", length);
  const DeviceView out("out", length);
  const Gpu a = new_instance();
  const Gpu b = new_instance();
  EXPECT_EQ(hazards_in([&] {
              read_on_gpu(data, a);
              read_on_gpu(data, b);
              sum_on_host(data);
              Kokkos::fence();
              write_on_gpu(half(data, 0), a);
              write_on_host(half(data, 1));
              write_on_gpu(half(data, 1), b);
              Kokkos::fence();
              for (const int odd : {0, 1}) {
                Kokkos::parallel_for(
                    Range(odd == 0 ? a : b, 0, length / 2), KOKKOS_LAMBDA(int i) { data((2 * i) + odd) += 1; });
              }
              Kokkos::parallel_for(length, KOKKOS_LAMBDA(int i) { out(i) = i < 0 ? data(i) : 0; });
            }),
            0);
}

TEST(Races, IncludeTheSourceOfAnUploadThatIsFreedOrWrittenAgain) {
  const DeviceView data("data", length);
  const auto upload = [&](const auto& then) {
    return run([&] {
      std::vector<double> source(length);
      Kokkos::deep_copy(Gpu(), data, Unmanaged(source.data(), length));
      then(source);
    });
  };
  const Counts freed = upload([](auto& /*source*/) {});
  KBUDGET_EXPECT(freed, hazards() == 1, hazards().races() == 1);
  EXPECT_HAS(hazard_text(freed), "host code frees it at races_test.cpp");
  KBUDGET_EXPECT(upload([](auto& source) {
                   source[length - 1] = 1;
                   Gpu().fence();
                 }),
                 hazards().races() == 1);
  KBUDGET_EXPECT(upload([](auto& source) {
                   EXPECT_EQ(source[0], 0);
                   Gpu().fence();
                   source[0] = 1;
                 }),
                 hazards() == 0);
  // Freeing a View fences by itself.
  EXPECT_EQ(hazards_in([&] { Kokkos::deep_copy(Gpu(), data, HostView("source", length)); }), 0);
}

TEST(Races, IncludeADownloadOrAReductionResultThatIsReadTooSoon) {
  const DeviceView data("data", length);
  const HostView mirror("mirror", length);
  const Kokkos::View<double, Kokkos::HostSpace> on_host("on_host");
  const Kokkos::View<double, Kokkos::SharedHostPinnedSpace> pinned("pinned");
  const auto count = KOKKOS_LAMBDA(int, double& sum) { sum += 1; };
  for (const bool fences : {false, true}) {
    const auto then_read = [&](const auto& view) {
      if (fences) Gpu().fence();
      EXPECT_GE(*view.data(), 0);
    };
    const Counts counts = run([&] {
      Kokkos::deep_copy(Gpu(), mirror, data);
      then_read(mirror);
      Kokkos::parallel_reduce(length, count, on_host);
      then_read(on_host);
      Kokkos::parallel_reduce(length, count, pinned);
      then_read(pinned);
      double scalar = 0;
      Kokkos::parallel_reduce(length, count, scalar);
      EXPECT_EQ(scalar, length);
    });
    KBUDGET_EXPECT(counts, hazards() == (fences ? 0 : 3), hazards().races().named("mirror") == (fences ? 0 : 1));
  }
}

TEST(Races, AreCountedInTheirRegionAndStep) {
  const SharedView data("data", length);
  const Counts counts = run([&] {
    for (int step = 0; step < 4; ++step) {
      Kokkos::Profiling::pushRegion("step");
      write_on_gpu(data);
      if (step != 2) Kokkos::fence();
      Kokkos::Profiling::pushRegion("output");
      sum_on_host(data);
      Kokkos::Profiling::popRegion();
      Kokkos::Profiling::popRegion();
    }
  });
  KBUDGET_EXPECT(counts, hazards().in("output") == 1, hazards().per("step") <= 1);
  EXPECT_HAS(miss(check(counts, hazards().per("step") == 0)), "race on \"data\"");
}

TEST(Races, AreFoundInTheOneStepThatLacksItsFence) {
  constexpr int large = 1 << 16;
  const DeviceView data("data", large);
  const PinnedView out("out", large);
  const Gpu other = new_instance();
  const Counts counts = run([&] {
    for (int step = 0; step < 24; ++step) {
      Kokkos::parallel_for(large, KOKKOS_LAMBDA(int i) { data(i) += 1; });
      if (step != 22) Gpu().fence();
      Kokkos::deep_copy(other, out, data);
      other.fence();
      EXPECT_EQ(out(large / 3), step + 1);
    }
  });
  KBUDGET_EXPECT(counts, hazards() == 1, copies().wasted() == 0);
}

TEST(Races, AreCountedInEachStep) {
  constexpr int large = 1 << 16;
  const PinnedView data("data", large);
  EXPECT_EQ(hazards_in([&] {
              for (int step = 0; step < 8; ++step) {
                Kokkos::parallel_for(large, KOKKOS_LAMBDA(int i) { data(i) += 1; });
                EXPECT_EQ(data(large / 3), step + 1);
              }
            }),
            8);
}

TEST(RacesDeathTest, SpringATrap) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  const auto work = [] {
    const SharedView data("data", length);
    const Trap trap(hazards().races());
    write_on_gpu(data);
    sum_on_host(data);
  };
  EXPECT_EXIT(work(), ::testing::KilledBySignal(SIGTRAP), "trapped .*race on \"data\"");
}

}  // namespace
}  // namespace programs
