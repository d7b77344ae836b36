#include "kbudget/selector.hpp"

#include "model/stable_label.hpp"
#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Selector, TellsCopiesFillsAndSpacesApart) {
  const Counts counts = fake::record([] {
    fake::copy("m", "x", 80, "Host", "Cuda");
    fake::times(2, [] { fake::copy("x", "m", 16, "Cuda", "Host"); });
    fake::times(4, [] { fake::copy("a", "b"); });
    fake::copy("x", "Scalar", 800, "Cuda");
    fake::copy("x", "(none)", 800, "Cuda");
  });
  EXPECT_EQ(counts[copies()], 7);
  EXPECT_EQ(counts[copies().cross_space()], 3);
  EXPECT_EQ(counts[copies().same_space()], 4);
  EXPECT_EQ(counts[copies().from("Cuda")], 1);
  EXPECT_EQ(counts[copies().to("Cuda").bytes()], 32);
  EXPECT_EQ(counts[copies().named("x")], 3);
  EXPECT_EQ(counts[copies().views("x", "m")], 2);
  EXPECT_EQ(counts[copies().except(copies().named("m"))], 4);
  EXPECT_EQ(counts[fills().to("Cuda").bytes()], 1600);
  EXPECT_EQ(counts[fills().named("Scalar")], 0);
  EXPECT_EQ(counts[copies().to("HIP")], 0);
}

TEST(Selector, MatchesLabelsLiterallyUnlessAsked) {
  const Counts counts = fake::record([] {
    for (const char* label : {"a.c", "abc", "xabcx"}) fake::kernel(label);
  });
  EXPECT_EQ(counts[kernels().named("abc")], 1);
  EXPECT_EQ(counts[kernels().containing("a.c")], 1);
  EXPECT_EQ(counts[kernels().matching("a.c")], 3);
  EXPECT_EQ(counts[kernels().matching("^a.c$")], 2);
}

TEST(Selector, MatchesTheSameInACheckWithManyRules) {
  const Counts counts =
      fake::record([] { fake::copy("a", "b"), fake::copy("b", "b"), fake::copy("c", "at 0x12345678"); });
  for (const Budget& budget : {copies().named("b") == 2, copies().views("a", "b") == 1, copies().like("at 0x#") == 1,
                               copies().named("at 0x12345678") == 1, copies().named("at 0x87654321") == 0}) {
    EXPECT_HOLDS(counts, std::vector<Budget>(20, budget));
  }
}

TEST(Selector, FindsEventsAtAnyDepthOfARegion) {
  const Counts counts = fake::record([] {
    fake::fence();
    fake::in_region("outer", [] {
      fake::fence();
      fake::in_region("inner", [] { fake::in_region("outer", [] { fake::fence(); }); });
    });
  });
  EXPECT_EQ(counts[fences().in("outer")], 2);
  EXPECT_EQ(counts[fences().in("inner")], 1);
  EXPECT_EQ(counts[fences().at("outer")], 1);
  EXPECT_EQ(counts[fences().at()], 1);
  EXPECT_EQ(counts[regions().in("outer")], 2);
}

TEST(Selector, DecodesBackendDeviceAndInstance) {
  const std::uint32_t gpu3 = 3U << 17U;
  const Counts counts = fake::record([&] {
    fake::kernel("one", fake::cuda + gpu3 + 1);
    fake::kernel("two", fake::cuda + gpu3 + 2);
    fake::fence("f", fake::cuda + 2);
    fake::fence("stream", fake::cuda + 0xFFFFFF);
    fake::mpi_call("MPI_Send");
  });
  EXPECT_EQ(counts[kernels().on("Cuda", 1)], 1);
  EXPECT_EQ(counts[kernels().on("cuda")], 2);
  EXPECT_EQ(counts[kernels().on("HIP")], 0);
  EXPECT_EQ(counts[fences().on("Cuda", 2)], 1);
  EXPECT_EQ(counts[fences().on("Cuda", 1)], 0);
  EXPECT_EQ(counts[fences().instance()], 2);
  EXPECT_EQ(counts.table().event(0).device, 3U);
  EXPECT_HAS(miss(check(counts, mpi_calls().unfenced() == 0)), "kernel \"one\" in flight");
}

TEST(Selector, CountsOneGlobalFenceOnceWithSeveralBackends) {
  const Counts counts = fake::record([] {
    fake::times(3, [] {
      for (const std::uint32_t backend : {fake::openmp, fake::serial, fake::cuda}) fake::fence("all", backend);
    });
    fake::times(2, [] { fake::fence("Kokkos::CudaUVMSpace::impl_allocate: Pre UVM Allocation", fake::cuda); });
  });
  EXPECT_EQ(counts[fences().named("all")], 3);
  EXPECT_EQ(counts[fences().on("Serial")], 3);
  EXPECT_EQ(counts[fences().on("Cuda")], 5);
  EXPECT_EQ(counts[fences().user().needless()], 2);
  EXPECT_HAS(miss(check(counts, fences().user().global() == 0)), "counted 3");
}

TEST(Selector, KnowsWhoseFenceItIsOnEveryBackend) {
  const auto is_user = [](const char* label) {
    return fake::record([&] { fake::fence(label); })[fences().user()] == 1;
  };
  for (const char* label :
       {"Kokkos::fence: Unnamed Global Fence", "Kokkos::Cuda::fence(): Unnamed Instance Fence",
        "Kokkos::HIP::fence(): Unnamed Instance Fence", "Kokkos::SYCL::fence: Unnamed Instance Fence",
        "Kokkos::Threads::fence: Unnamed Instance Fence", "KokkosSparse::spmv", ""}) {
    EXPECT_TRUE(is_user(label)) << label;
  }
  for (const char* label :
       {"Kokkos::CudaInternal::fence(): Unnamed Instance Fence", "Kokkos::HIPInternal::fence: Unnamed Internal Fence",
        "SharedAllocationRecord<Kokkos::CudaSpace, void>::SharedAllocationRecord(): fence", "HostSpace fence",
        "HostSpace::impl_deallocate before free", "fill_random: fence before", "Bitset::set: fence"}) {
    EXPECT_FALSE(is_user(label)) << label;
  }
  EXPECT_EQ(fake::record([] { fake::fence("Kokkos::Tools::invoke_kokkosp_callback: x"); })[fences()], 0);
  EXPECT_EQ(fake::record([] { fake::kernel("unique_step3_parfor"); })[kernels().implied()], 1);
}

TEST(Selector, RefusesWhatMakesNoSense) {
  EXPECT_ERROR(copies().global(), ".global() does not apply to copies()");
  EXPECT_ERROR(fences().bytes(), "does not apply");
  EXPECT_ERROR(fences().global().instance(), "nothing is both");
  EXPECT_ERROR(fences().on("Cudda"), "did you mean \"Cuda\"");
  EXPECT_ERROR(mpi_calls().named("MPI_Barier"), "did you mean \"MPI_Barrier\"");
  EXPECT_ERROR(mpi_calls().containing("Test"), "no MPI call that kbudget counts");
  EXPECT_ERROR(fences().skip(1), "must follow .per()");
  EXPECT_ERROR(fences().per("a").skip(-1), "negative");
  EXPECT_ERROR(fences().per("a").per("b"), "twice");
  EXPECT_ERROR(fences().except(copies()), "leaves nothing out");
  EXPECT_ERROR(copies().except(copies().bytes()), "without .bytes()");
  EXPECT_ERROR(mpi::sum(mpi::max(copies())), "already one number");
  EXPECT_ERROR(peak_bytes().in("a"), "does not apply");
}

TEST(Selector, MasksWhatChangesBetweenRuns) {
  EXPECT_EQ(detail::stable_label("buffer 0x7ffe12345678 at halo.cpp:88"), "buffer 0x# at halo.cpp:#");
  EXPECT_EQ(detail::stable_label("main::{lambda(int)#1}"), "<type>");
  EXPECT_EQ(detail::stable_label("Z4mainEUliE_"), "<type>");
  EXPECT_EQ(detail::stable_label("3d stencil 0x10"), "3d stencil 0x10");
}
