// The order that atomics and fences make within a kernel, and threads that wait for each other.
#include <Kokkos_Random.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

struct Fences {
  bool before_handing_over;
  bool after_taking_over;

  KOKKOS_FUNCTION void hand_over() const {
    if (before_handing_over) Kokkos::memory_fence();
  }
  KOKKOS_FUNCTION void take_over() const {
    if (after_taking_over) Kokkos::memory_fence();
  }
};

// `program(fences)` gives the counts.
template <class Program>
void expect_both_fences_to_matter(const Program& program) {
  EXPECT_NONE(program(Fences{true, true}));
  for (const Fences fences : {Fences{false, false}, Fences{true, false}, Fences{false, true}}) {
    const Counts counts = program(fences);
    EXPECT_ONLY(counts, .within_kernel().named("data"));
    EXPECT_HAS(hazard_text(counts), "Kokkos::memory_fence()");
  }
}

KOKKOS_FUNCTION void wait_for(int& variable, int value) {
  while (Kokkos::atomic_load(&variable) != value) {
  }
}

TEST(AtomicOrder, OfALockNeedsFences) {
  expect_both_fences_to_matter([](Fences fences) {
    const Ints locks("locks", 3);
    const Ints data("data", 3);
    return run_kernel(
        3000, KOKKOS_LAMBDA(int i) {
          while (Kokkos::atomic_compare_exchange(&locks(i % 3), 0, 1) != 0) {
          }
          fences.take_over();
          data(i % 3) += i;
          fences.hand_over();
          Kokkos::atomic_store(&locks(i % 3), 0);
        });
  });
}

TEST(AtomicOrder, OfALockCoversNothingAfterIt) {
  const Ints lock("lock", 1);
  const Ints data("data", 1);
  EXPECT_ONLY(run_kernel(
                  length,
                  KOKKOS_LAMBDA(int /*i*/) {
                    while (Kokkos::atomic_exchange(&lock(0), 1) != 0) {
                    }
                    Kokkos::memory_fence();
                    Kokkos::atomic_store(&lock(0), 0);
                    data(0) += 1;
                  }),
              .within_kernel().named("data"));
}

TEST(AtomicOrder, LetsTheLastOneSumUp) {
  expect_both_fences_to_matter([](Fences fences) {
    const Ints done("done", 1);
    const Ints data("data", length + 1);
    const Counts counts = run_kernel(
        length, KOKKOS_LAMBDA(int i) {
          data(i) = 2;
          fences.hand_over();
          if (Kokkos::atomic_fetch_add(&done(0), 1) != length - 1) return;
          fences.take_over();
          for (int k = 0; k < length; ++k) data(length) += data(k);
        });
    EXPECT_EQ(on_host(data)(length), 2 * length);
    return counts;
  });
}

TEST(AtomicOrder, PassesThroughBarriers) {
  const auto with = [](bool has_barrier) {
    const Ints done("done", 1);
    const Ints data("data", 32);
    const Ints out("out", 8);
    return run_kernel(
        Teams(4, 8), KOKKOS_LAMBDA(const Team& team) {
          data((8 * team.league_rank()) + team.team_rank()) = 1;
          if (has_barrier) team.team_barrier();
          int ticket = 0;
          Kokkos::single(
              Kokkos::PerTeam(team),
              [&](int& own) {
                Kokkos::memory_fence();
                own = Kokkos::atomic_fetch_add(&done(0), 1);
              },
              ticket);
          if (ticket == 3) out(team.team_rank()) = data(team.team_rank()) + data(8 + team.team_rank());
        });
  };
  EXPECT_NONE(with(true));
  EXPECT_ONLY(with(false), .within_kernel().named("data"));
}

TEST(AtomicOrder, PassesUpATree) {
  constexpr int leaves = 1024;
  const Ints arrived("arrived", leaves);
  const Ints data("data", leaves + 1);
  EXPECT_NONE(run_kernel(
      leaves, KOKKOS_LAMBDA(int leaf) {
        data(leaf) = 1;
        for (int node = (leaves + leaf) / 2; node > 0; node /= 2) {
          Kokkos::memory_fence();
          if (Kokkos::atomic_fetch_add(&arrived(node), 1) == 0) return;
        }
        Kokkos::memory_fence();
        for (int k = 0; k < leaves; ++k) data(leaves) += data(k);
      }));
  EXPECT_EQ(on_host(data)(leaves), leaves);
}

TEST(AtomicOrder, OfTokensPoolsAndMapsCoversOnlyTheirOwn) {
  const Kokkos::Experimental::UniqueToken<Gpu> tokens(8);
  const Kokkos::Random_XorShift64_Pool<> pool(1);
  const DeviceView slots("slots", 8);
  const DeviceView shared("shared", 1);
  for (const bool shares : {false, true}) {
    const Kokkos::UnorderedMap<int, int> map(length);
    const Counts counts = run_kernel(
        length, KOKKOS_LAMBDA(int i) {
          const int token = tokens.acquire();
          auto generator = pool.get_state();
          (shares ? shared(0) : slots(token)) += generator.drand();
          pool.free_state(generator);
          tokens.release(token);
          Kokkos::atomic_inc(&map.value_at(map.insert(i % 7, 0).index()));
          if (!map.exists(i % 7)) Kokkos::abort("lost");
        });
    KBUDGET_EXPECT(counts, hazards() == (shares ? 1 : 0), hazards().named("shared") == (shares ? 1 : 0));
  }
}

TEST(Spinning, EndsWhenALaterIterationHasActed) {
  expect_both_fences_to_matter([](Fences fences) {
    const Ints turn("turn", 1);
    const Ints data("data", 1);
    int sum = 0;
    const Counts counts = run([&] {
      Kokkos::parallel_reduce(
          40,
          KOKKOS_LAMBDA(int i, int& part) {
            wait_for(turn(0), 39 - i);
            fences.take_over();
            part += ++data(0) * (i == 0 ? 1000 : 1);
            fences.hand_over();
            Kokkos::atomic_inc(&turn(0));
          },
          sum);
    });
    EXPECT_EQ(sum, 40'000 + (39 * 40 / 2));
    return counts;
  });
}

TEST(Spinning, EndsWhenAnotherThreadLaneOrTeamHasActed) {
  for (const Teams& teams : {Teams(1, 24), Teams(24, 1), Teams(4, 6), Teams(2, 3, 4)}) {
    const Ints turn("turn", 1);
    const Ints order("order", 24);
    const int each = 24 / teams.league_size();
    EXPECT_NONE(run_kernel(
        with_scratch<int>(teams, 24), KOKKOS_LAMBDA(const Team& team) {
          const Scratch<int> own(team.team_scratch(0), 24);
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, each), [&](int i) {
            own(i) = (team.league_rank() * each) + i;
            wait_for(turn(0), 23 - own(i));
            order(Kokkos::atomic_fetch_add(&turn(0), 1)) = own(i);
          });
          team.team_barrier();
        }));
    EXPECT_EQ(on_host(order)(0), 23);
    EXPECT_EQ(on_host(order)(22), 1);
  }
}

// The one that waits is not the first to read the flag, and nothing has written its page.
TEST(Spinning, ByPlainReadsEndsAndIsARace) {
  const Ints flag("flag", 1);
  const Ints seen("seen", 3);
  const Counts counts = run_kernel(
      3, KOKKOS_LAMBDA(int i) {
        if (i == 2) flag(0) = 1;
        while (flag(0) == 0 && i == 1) __asm__ __volatile__("" ::: "memory");
        seen(i) = flag(0);
      });
  EXPECT_ONLY(counts, .within_kernel().named("flag"));
  EXPECT_EQ(on_host(seen)(1), 1);
}

TEST(Spinning, OnAVolatileEndsToo) {
  const Ints flag("flag", 1);
  const Counts counts = run_kernel(
      Teams(1, 2), KOKKOS_LAMBDA(const Team& team) {
        volatile int& shared = flag(0);
        if (team.team_rank() == 1) shared = 1;
        while (shared == 0) {
        }
      });
  // Clang's hooks do not tell a volatile access from a plain one.
#ifdef __clang__
  EXPECT_ONLY(counts, .within_kernel());
#else
  EXPECT_NONE(counts);
#endif
  EXPECT_ONLY(run_kernel(
                  length,
                  KOKKOS_LAMBDA(int /*i*/) {
                    volatile int& shared = flag(0);
                    shared = shared + 1;
                  }),
              .within_kernel());
}

}  // namespace
}  // namespace programs
