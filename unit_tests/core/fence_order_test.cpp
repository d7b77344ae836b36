#include <algorithm>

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
