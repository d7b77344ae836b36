#include "check/rule_notes.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(RuleNotes, NameALabelThatANearMissKeepsOut) {
  const Counts counts = fake::record([] {
    for (const char* label : {"smooth", "stage1", "pack_x", "unpack"}) fake::kernel(label);
  });
  for (const Selector& selector :
       {kernels().named("Smooth"), kernels().named("smooth "), kernels().like("smoth"), kernels().containing("SMOO")}) {
    EXPECT_HAS(notes_of(check(counts, selector == 0)), "did you mean \"smooth\"?");
  }
  for (const char* label : {"stage2", "pack_y", "pack", "other"})
    EXPECT_EQ(notes_of(check(counts, kernels().named(label) == 0)), "");
}

TEST(RuleNotes, SayWhatCannotFailInThisBuild) {
  const Counts host = fake::record([] { fake::kernel(), fake::copy(); });
  for (const Selector& selector :
       {copies().to("Cuda"), copies().from("HIPManaged"), copies().cross_space(), kernels().on("OpenMP"),
        fences().on("Serial", 1), mirror_transfers(), peak_bytes().to("SimulatedGPU")}) {
    EXPECT_HAS(notes_of(check(host, selector == 0)), "cannot fail") << selector;
  }
  EXPECT_EQ(notes_of(check(host, copies().to("Host") == 1, kernels().on("Serial") == 1, fences().user() == 0)), "");
  const fake::Job device(2, [](int rank) { fake::times(rank, [] { fake::copy("x", "m", 8, "Cuda"); }); });
  EXPECT_EQ(
      notes_of(device.check({copies().from("Cuda") == 0, copies().cross_space() <= 1, kernels().on("Cuda", 2) == 0})),
      "");
}
