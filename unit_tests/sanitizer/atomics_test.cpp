#include <Kokkos_Random.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

template <class First, class Second>
Counts side_by_side(const First& first, const Second& second) {
  const Gpu one = new_instance();
  const Gpu other = new_instance();
  return run([&] {
    Kokkos::parallel_for(Range(one, 0, length), first);
    Kokkos::parallel_for(Range(other, 0, length), second);
  });
}

template <class Value, class Update>
void expect_atomic(const Update& update) {
  const Kokkos::View<Value*> sums("sums", 4);
  const Kokkos::View<Value*> out("out", length);
  const auto atomic = KOKKOS_LAMBDA(int i) { update(&sums(i % 4), Value(static_cast<float>(i))); };
  KBUDGET_EXPECT(side_by_side(atomic, atomic), hazards() == 0);
  KBUDGET_EXPECT(side_by_side(
                     atomic, KOKKOS_LAMBDA(int i) { out(i) = sums(3); }),
                 hazards() == 1, hazards().races().named("sums") == 1);
  KBUDGET_EXPECT(run([&] { atomic(1); }), hazards().wrong_side().named("sums") == 1);
}

TEST(Atomics, OfAnyTypeRaceWithPlainAccessesAlone) {
  const auto add = [](auto* to, auto value) { Kokkos::atomic_add(to, value); };
  const auto raise = [](auto* to, auto value) { Kokkos::atomic_max(to, value); };
  expect_atomic<double>(add);
  expect_atomic<Kokkos::complex<double>>(add);
  expect_atomic<double>(raise);
  expect_atomic<int>(raise);
}

TEST(Atomics, DoNotCoverAPlainStoreBesideThem) {
  const DeviceView sums("sums", 4);
  const auto add = KOKKOS_LAMBDA(int i) { Kokkos::atomic_add(&sums(i % 4), 1.0); };
  std::string store;
  AT(store, const auto reset = KOKKOS_LAMBDA() { sums(2) = 0; });
  const auto add_and_reset = KOKKOS_LAMBDA(int i) {
    add(i);
    if (i == length / 2) reset();
  };
  for (const Counts& counts : {side_by_side(add, add_and_reset), side_by_side(add_and_reset, add)}) {
    KBUDGET_EXPECT(counts, hazards() == 2, hazards().races().named("sums") == 2, hazards().within_kernel() == 1);
    EXPECT_HAS(hazard_text(counts), "it at " + store);
  }
}

TEST(Atomics, MakeALockWithAFence) {
  const Kokkos::View<int*> locks("locks", 2);
  const DeviceView total("total", 1);
  const auto add_under = [&](int lock) {
    return KOKKOS_LAMBDA(int) {
      while (Kokkos::atomic_compare_exchange(&locks(lock), 0, 1) != 0) {
      }
      Kokkos::memory_fence();
      total(0) += 1;
      Kokkos::memory_fence();
      Kokkos::atomic_store(&locks(lock), 0);
    };
  };
  KBUDGET_EXPECT(side_by_side(add_under(0), add_under(0)), hazards() == 0);
  KBUDGET_EXPECT(side_by_side(add_under(0), add_under(1)), hazards() == 1, hazards().races().named("total") == 1);
}

TEST(Atomics, OfATokenGuardOnlyWhatItIndexes) {
  using Token = Kokkos::Experimental::UniqueToken<Gpu>;
  const auto use = [](const Token& token, const DeviceView& slots, const DeviceView& other) {
    return KOKKOS_LAMBDA(int i) {
      const auto own = token.acquire();
      slots(own) += 1;
      if (other.size() > 0) other(i) = i;
      token.release(own);
    };
  };
  const Token shared(8);
  const DeviceView slots("slots", 8);
  const DeviceView other("other", length);
  KBUDGET_EXPECT(side_by_side(use(shared, slots, {}), use(shared, slots, {})), hazards() == 0);
  KBUDGET_EXPECT(side_by_side(use(shared, slots, other), use(shared, slots, other)), hazards() == 1,
                 hazards().races().named("other") == 1);
  KBUDGET_EXPECT(side_by_side(use(shared, slots, other), use(Token(8), DeviceView("own slots", 8), other)),
                 hazards() == 1, hazards().races().named("other") == 1);
}

TEST(Atomics, OfARandomPoolLetKernelsShareIt) {
  const DeviceView sums("sums", length);
  const Kokkos::Random_XorShift64_Pool<> pool(1);
  const auto add = KOKKOS_LAMBDA(int i) {
    auto generator = pool.get_state();
    Kokkos::atomic_add(&sums(i % 4), generator.drand());
    pool.free_state(generator);
  };
  KBUDGET_EXPECT(side_by_side(add, add), hazards() == 0);
}

TEST(Containers, TellTheirSizeAfterAKernelWithNoHazard) {
  const Kokkos::UnorderedMap<int, int> map(2 * length);
  const Kokkos::MemoryPool<Gpu> pool(Gpu::memory_space(), 1 << 16, 64, 256, 4096);
  EXPECT_EQ(hazards_in([&] {
              Kokkos::parallel_for(length, KOKKOS_LAMBDA(int i) { std::ignore = map.insert(i, i); });
              EXPECT_FALSE(map.failed_insert());
              Kokkos::parallel_for(length, KOKKOS_LAMBDA(int i) { std::ignore = map.insert(i, i); });
              EXPECT_EQ(map.size(), length);
              Kokkos::parallel_for(length, KOKKOS_LAMBDA(int) { std::ignore = pool.allocate(64); });
              Kokkos::MemoryPool<Gpu>::usage_statistics usage{};
              pool.get_usage_statistics(usage);
              EXPECT_EQ(usage.consumed_blocks, length);
            }),
            0);
}

}  // namespace
}  // namespace programs
