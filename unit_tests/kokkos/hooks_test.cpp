#include <cstring>

#include "support/kokkos.hpp"

using namespace kbudget;

namespace {

// Another profiler in the same process.
struct Profiler {
  static inline int fences = 0;
  static inline int kernels = 0;
  static inline int tool_fences = 0;
  static inline std::uint64_t ended = 0;
  static inline Kokkos::Tools::beginFenceFunction wrapped = nullptr;

  static void watch_fences() {
    fences = kernels = tool_fences = 0;
    tools::set_begin_fence_callback([](const char* label, std::uint32_t id, std::uint64_t* /*handle*/) {
      if (id >> 24U == tools::device_id(Host()) >> 24U) {
        ++(std::strncmp(label, "Kokkos::Tools", 13) == 0 ? tool_fences : fences);
      }
    });
  }

  static void watch_kernels() {
    tools::set_begin_parallel_for_callback(
        [](const char*, std::uint32_t, std::uint64_t* handle) { *handle = 40 + ++kernels; });
    tools::set_end_parallel_for_callback([](std::uint64_t handle) { ended = handle; });
  }
};

void ten_kernels() {
  in_kokkos_region("r", [] {
    for (int i = 0; i < 10; ++i) launch();
  });
}

using Hooks = KeepsCallbacks;

}  // namespace

TEST_F(Hooks, AreAbsentWhileNoCounterRuns) {
  EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded());
  EXPECT_EQ(measure(ten_kernels)[kernels()], 10);
  EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded());
}

TEST_F(Hooks, ExecuteNoFenceOfTheirOwn) {
  Profiler::watch_fences();
  ten_kernels();
  const int unobserved = Profiler::fences;
  KBUDGET_EXPECT(measure(ten_kernels, Timing::host), kernels().in("r") == 10, fences().global() == 0,
                 fences().user() == 0);
  EXPECT_EQ(Profiler::tool_fences, 0);
  EXPECT_EQ(Profiler::fences, 2 * unobserved);
  (void)measure(ten_kernels, Timing::fenced);
  EXPECT_EQ(Profiler::tool_fences, 22);
}

TEST_F(Hooks, LeaveAProfilerItsEventsHandlesAndFences) {
  Profiler::watch_fences();
  Profiler::watch_kernels();
  ten_kernels();
  const int fences_alone = Profiler::tool_fences;
  const tools::EventSet before = tools::get_callbacks();
  KBUDGET_EXPECT(measure(ten_kernels), kernels() == 10, fences().global() == 0);
  EXPECT_EQ(Profiler::kernels, 20);
  EXPECT_EQ(Profiler::ended, 60U);
  EXPECT_EQ(Profiler::tool_fences, 2 * fences_alone);
  EXPECT_EQ(tools::get_callbacks().begin_parallel_for, before.begin_parallel_for);
  EXPECT_EQ(tools::get_callbacks().end_parallel_for, before.end_parallel_for);
  EXPECT_EQ(tools::get_callbacks().push_region, nullptr);
  ten_kernels();
  EXPECT_EQ(Profiler::tool_fences, 3 * fences_alone);
}

TEST_F(Hooks, NoticeThatTheyWereReplaced) {
  const Counts robbed = measure([] { Profiler::watch_fences(), Kokkos::fence(); });
  EXPECT_HAS(miss(check(robbed, fences() == 0)), "something replaced kbudget's callbacks");
  EXPECT_ERROR(robbed[fences()], "replaced");
  KBUDGET_EXPECT(measure([] { Kokkos::fence(); }), fences() == 1);
  EXPECT_EQ(Profiler::fences, 2);
}

TEST_F(Hooks, NoticeATheftThatALaterCounterMends) {
  Counter outer;
  outer.start();
  tools::set_push_region_callback(nullptr);
  EXPECT_EQ(measure(ten_kernels)[regions()], 1);
  EXPECT_HAS(miss(check(outer.counts(), copies() == 0)), "replaced");
  outer.reset();
  KBUDGET_EXPECT(outer.counts(), copies() == 0);
}

TEST_F(Hooks, DoNotLoopThroughAToolThatWrappedThem) {
  (void)measure([] {
    Profiler::wrapped = tools::get_callbacks().begin_fence;
    tools::set_begin_fence_callback(
        [](const char* label, std::uint32_t id, std::uint64_t* handle) { Profiler::wrapped(label, id, handle); });
  });
  KBUDGET_EXPECT(measure([] { Kokkos::fence(); }), fences() == 1);
}
