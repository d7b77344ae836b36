#include "sanitizer/programs.hpp"

namespace programs {
namespace {

using namespace kbudget;

TEST(Stale, IsAHostReadWithNoSync) {
  Dual charge("charge", length);
  const auto device = charge.view_device();
  std::string write;
  AT(write, const auto set = KOKKOS_LAMBDA(int i) { device(i) = i; });
  for (const bool syncs : {false, true}) {
    std::string launch;
    std::string read;
    const Counts counts = run([&] {
      AT(launch, Kokkos::parallel_for("set", length, set));
      charge.modify_device();
      if (syncs) charge.sync_host();
      AT(read, EXPECT_GE(charge.view_host()(0) + charge.view_host()(1), 0));
    });
    KBUDGET_EXPECT(counts, hazards() == (syncs ? 0 : 1), hazards().stale().named("charge") == (syncs ? 0 : 1));
    if (syncs) continue;
    EXPECT_HAS(hazard_text(counts), "host code reads it at " + read);
    EXPECT_HAS(hazard_text(counts), "kernel \"set\" wrote the other side at " + write);
    EXPECT_HAS(hazard_text(counts), "(launched at " + launch);
  }
}

TEST(Stale, IsAKernelReadWithNoSync) {
  Dual charge("charge", length);
  std::string write;
  const Counts counts = run([&] {
    AT(write, charge.view_host()(5) = 1);
    charge.modify_host();
    read_on_gpu(charge.view_device());
  });
  KBUDGET_EXPECT(counts, hazards() == 1, hazards().stale() == 1);
  EXPECT_HAS(hazard_text(counts), "host code from " + write);
  charge.sync_device();
  EXPECT_EQ(hazards_in([&] { read_on_gpu(charge.view_device()); }), 0);
}

TEST(Stale, IsASyncThatDidNothingForLackOfAMark) {
  Dual charge("charge", length);
  KBUDGET_EXPECT(run([&] {
                   write_on_gpu(charge.view_device());
                   charge.sync_host();
                   sum_on_host(charge.view_host());
                 }),
                 hazards() == 1, hazards().stale() == 1);
}

TEST(Stale, IsSeenInADualViewThatWasMadeOfTwoViewsOrResized) {
  const DeviceView device("device", length);
  Dual joined(device, Kokkos::create_mirror_view(device));
  Dual resized("resized", length / 2);
  resized.resize(length);
  write_on_gpu(device);
  EXPECT_EQ(hazards_in([&] { sum_on_host(joined.view_host()); }), 1);
  for (Dual* dual : {&joined, &resized}) {
    write_on_gpu(dual->view_device());
    dual->modify_device();
    EXPECT_EQ(hazards_in([&] { sum_on_host(dual->view_host()); }), 1);
    dual->sync_host();
    EXPECT_EQ(hazards_in([&] { sum_on_host(dual->view_host()); }), 0);
  }
}

TEST(Stale, IsASyncThatOverwritesChanges) {
  enum class Remedy : std::uint8_t { none, only_mark, sync, clear };
  for (const Remedy remedy : {Remedy::none, Remedy::only_mark, Remedy::sync, Remedy::clear}) {
#if KOKKOS_VERSION >= 40700 || defined(KOKKOS_ENABLE_DEBUG_DUALVIEW_MODIFY_CHECK)
    if (remedy == Remedy::only_mark) continue;  // Kokkos itself aborts if both sides are marked.
#endif
    Dual charge("charge", length);
    std::string sync;
    const Counts counts = run([&] {
      write_on_gpu(charge.view_device());
      if (remedy != Remedy::none) charge.modify_device();
      if (remedy == Remedy::sync) charge.sync_host();
      if (remedy == Remedy::clear) charge.clear_sync_state();
      charge.view_host()(0) = 7;
      charge.modify_host();
      AT(sync, charge.sync_device());
    });
    if (remedy == Remedy::sync || remedy == Remedy::clear) {
      EXPECT_NONE(counts);
      continue;
    }
    EXPECT_ONLY(counts, .stale().named("charge"));
    EXPECT_HAS(hazard_text(counts), "a sync overwrites it at " + sync);
    EXPECT_HAS(hazard_text(counts), "after kernel \"write\"");
  }
}

TEST(Stale, GoesByTheValuesBeforeAKernelThatChangesThem) {
  for (const int start : {0, 1}) {
    const Dual tallies("tallies", length);
    const auto device = tallies.view_device();
    const auto count = [&] {
      for (int i = 0; i < length; ++i) tallies.view_host()(i) = start;
      read_on_gpu(DeviceView("other", length));
      Kokkos::parallel_for(length, KOKKOS_LAMBDA(int i) { device(i) += 1; });
    };
    KBUDGET_EXPECT(run(count), hazards().stale() == start);
  }
}

TEST(Stale, IsNotAnUntouchedHalfAnOverwriteOrSidesThatWereFilledAlike) {
  EXPECT_EQ(hazards_in([] {
              Dual charge("charge", length);
              write_on_gpu(half(charge.view_device(), 0));
              charge.modify_device();
              sum_on_host(half(charge.view_host(), 1));

              charge.clear_sync_state();
              write_on_host(charge.view_host());
              charge.modify_host();
              sum_on_host(charge.view_host());
              charge.sync_device();
              read_on_gpu(charge.view_device());

              Kokkos::deep_copy(charge.view_host(), 3);
              Kokkos::deep_copy(charge.view_device(), 3);
              sum_on_host(charge.view_host());
            }),
            0);
}

}  // namespace
}  // namespace programs
