#include <algorithm>
#include <thread>

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(FenceOrder, NamesTheFenceThatAlreadyCoveredTheWork) {
  const Counts counts = fake::record([] { fake::kernel(), fake::fence("first"), fake::fence("second", 1); });
  EXPECT_HAS(miss(check(counts, fences().needless() == 0)),
             "1  (top level)  instance fence \"second\" after global fence \"first\"");
}

TEST(FenceOrder, LetsAnInstanceFenceCoverOnlyItsOwn) {
  const Counts counts = fake::record([] {
    fake::kernel("mine", fake::cuda + 1);
    fake::kernel("other", fake::cuda + 2);
    fake::fence("f", fake::cuda + 1);
    fake::mpi_call("MPI_Send");
    fake::fence("g", fake::cuda);
    fake::mpi_call("MPI_Recv");
  });
  EXPECT_HAS(miss(check(counts, mpi_calls().unfenced() == 0)),
             "counted 1\n  1  (top level)  MPI_Send with kernel \"other\" in flight");
  EXPECT_EQ(counts[fences().needless()], 0);
}

TEST(FenceOrder, FollowsOneInstanceAcrossThreads) {
  const Counts counts = fake::record([] {
    std::thread([] { fake::kernel(); }).join();
    fake::mpi_call("MPI_Send");
    std::thread([] { fake::fence("other", 1); }).join();
    fake::mpi_call("MPI_Recv"), fake::fence("again", 1);
  });
  EXPECT_HOLDS(counts, mpi_calls().unfenced() == 1, mpi_calls().unfenced().named("MPI_Send") == 1,
               fences().needless() == 1, fences().needless().named("again") == 1);
}

TEST(FenceOrder, LetsEachThreadFenceItsOwnKernel) {
  for (const std::uint32_t id : {0U, 1U}) {
    const Counts counts = fake::record([&] {
      fake::kernel();
      std::thread([&] { fake::kernel(), fake::fence("other", id); }).join();
      fake::fence("own", id), fake::fence("again", id);
    });
    EXPECT_HOLDS(counts, fences().needless() == 1, fences().needless().named("again") == 1);
  }
}

TEST(FenceOrder, GivesEarlierWorkTheBenefitOfTheDoubt) {
  detail::Recorder recorder(fake::untraced());
  fake::times(2, [&] {
    recorder.start();
    fake::mpi_call("MPI_Send"), fake::fence(), fake::kernel();
    recorder.stop();
  });
  EXPECT_HOLDS(fake::counts_of(recorder), mpi_calls().unfenced() == 0, fences().needless() == 0);
}

TEST(FenceOrder, LetsAToolFenceCoverNothing) {
  const Counts counts =
      fake::record([] { fake::kernel(), fake::fence("Kokkos::Tools::x"), fake::mpi_call("MPI_Send"), fake::fence(); });
  EXPECT_HOLDS(counts, mpi_calls().unfenced() == 1, fences().needless() == 0);
}

TEST(FenceOrder, LetsNoFenceThatOnlySomeBuildsHaveHideARace) {
  for (const char* label :
       {"Kokkos::ThreadsInternal::fence: Unnamed Instance Fence", "Kokkos::ThreadsExec::fence: Unnamed Instance Fence",
        "Kokkos::Impl::launch_kernel: Debug Only Check for Execution Error", "HostSpace::impl_deallocate before free",
        "HostSpace fence", "Kokkos::Impl::hostspace_parallel_deepcopy_async: fence after copy"}) {
    const Counts counts =
        fake::record([&] { fake::kernel(), fake::fence(label, 1), fake::mpi_call("MPI_Send"), fake::fence(); });
    EXPECT_HOLDS(counts, mpi_calls().unfenced() == 1, fences().needless() == 0, fences().implied() == 1) << label;
  }
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): the definitions, written out in one place.
TEST(FenceOrder, AgreesWithAPlainReplay) {
  struct Step {
    char kind;          // Kernel, copy, fence or MPI call.
    unsigned instance;  // 0 for a global fence, and for a copy, whose instance is unknown.
  };
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::vector<Step> steps;
    const Counts counts = fake::record([&] {
      for (int i = 0; i < 40; ++i) {
        const char kind = "kcfffmm"[random() % 7];
        const auto instance = static_cast<unsigned>(kind == 'k' ? 1 + (random() % 2) : random() % 3);
        steps.push_back({kind, kind == 'c' ? 0 : instance});
        if (kind == 'k') fake::kernel("k", fake::cuda + instance);
        if (kind == 'c') fake::copy();
        if (kind == 'f') fake::fence("f", fake::cuda + instance);
        if (kind == 'm') fake::mpi_call("MPI_Send");
      }
    });
    const auto is_launch = [](const Step& it) { return it.kind == 'k' || it.kind == 'c'; };
    const auto meet = [](const Step& a, const Step& b) {
      return a.instance == 0 || b.instance == 0 || a.instance == b.instance;
    };
    int needless = 0;
    int unfenced = 0;
    for (auto now = steps.begin(); now != steps.end(); ++now) {
      bool found = false;
      for (auto then = steps.begin(); then != now; ++then) {
        if (now->kind == 'f' && then->kind == 'f' && (then->instance == 0 || then->instance == now->instance)) {
          found |= std::none_of(then, now, [&](const Step& it) { return is_launch(it) && meet(it, *now); });
        }
        if (now->kind == 'm' && is_launch(*then)) {
          found |= std::none_of(then, now, [&](const Step& it) { return it.kind == 'f' && meet(it, *then); });
        }
      }
      (now->kind == 'f' ? needless : unfenced) += found ? 1 : 0;
    }
    EXPECT_EQ(counts[fences().needless()], needless) << "seed " << seed;
    EXPECT_EQ(counts[mpi_calls().unfenced()], unfenced) << "seed " << seed;
  }
}

TEST(FenceOrder, LetsNoHostFenceCoverWorkOnADevice) {
  const std::vector<std::function<void()>> works = {
      [] { fake::copy("h", "d", 8, "Host", "Cuda"); }, [] { fake::copy("d", "(none)", 8, "HIP"); },
      [] { fake::copy("h", "p", 8, "Host", "CudaHostPinned"); }, [] { fake::allocate("d", 8, "a", "Cuda"); }};
  for (const auto& work : works) {
    const Counts counts = fake::record([&] {
      fake::fence(), work(), fake::fence("host", fake::serial + 1), fake::mpi_call("MPI_Send");
      fake::fence("device", fake::cuda + 1), fake::mpi_call("MPI_Recv");
    });
    EXPECT_HOLDS(counts, mpi_calls().unfenced() == 1, mpi_calls().unfenced().named("MPI_Send") == 1,
                 fences().needless() == 0);
  }
}

TEST(FenceOrder, TellsAHostBuildsFenceFromTheSameOnADevice) {
  const auto unfenced = [](const char* label, const std::vector<std::uint32_t>& ids) {
    return fake::record([&] {
      fake::kernel("pack", ids.back() | 1U);
      for (const std::uint32_t id : ids) fake::fence(label, id);
      fake::mpi_call("MPI_Send");
    })[mpi_calls().unfenced()];
  };
  EXPECT_EQ(unfenced("Kokkos::DualView<>::sync: fence after syncing DualView", {fake::serial + 1}), 1);
  EXPECT_EQ(unfenced("Kokkos::HostSpace::impl_deallocate before free", {fake::openmp, fake::serial}), 1);
  EXPECT_EQ(unfenced("HostSpace::impl_deallocate before free", {fake::serial, fake::cuda}), 0);
}

TEST(FenceOrder, LetsAFenceInsideALaunchCoverItOnlyForItsResult) {
  const auto unfenced = [](const char* label, std::uint32_t id) {
    return fake::record([&] {
      fake::launch_around("k", fake::cuda + 1, [&] { fake::fence(label, id); });
      fake::mpi_call("MPI_Send");
    })[mpi_calls().unfenced()];
  };
  EXPECT_EQ(unfenced("Kokkos::SYCLInternal::USMObject fence to wait for last event to finish", fake::cuda + 1), 1);
  EXPECT_EQ(unfenced("Kokkos::Impl::CudaSpace::impl_allocate: backend fence after async malloc", fake::cuda), 1);
  EXPECT_EQ(unfenced("Kokkos::Impl::ParallelReduce<Cuda, RangePolicy>::execute: Result Not Device Accessible",
                     fake::cuda + 1),
            0);
}
