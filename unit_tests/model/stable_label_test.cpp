#include "model/stable_label.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(StableLabel, KeepsDifferentLabelsApart) {
  std::set<std::string> seen;
  for (const char* label : {"5point",
                            "7stencil",
                            "point",
                            "2nd",
                            "09_copy_h2d",
                            "A<Kokkos::Serial>::setup",
                            "A<Kokkos::Serial>::solve",
                            "A<Kokkos::Serial, 2>::solve",
                            "A<Kokkos::Sum<int>>",
                            "A<Kokkos::Max<int>>",
                            "{anonymous}::Pack",
                            "{anonymous}::Unpack",
                            "pack main::{lambda(int)#1}",
                            "unpack main::{lambda(int)#1}",
                            "Z4mainEUliE_/TagA",
                            "Z4mainEUliE_/TagB",
                            "N3app4PackE",
                            "N3app6UnpackE",
                            "Pack<Kokkos::View<double*>>",
                            "Unpack<Kokkos::View<double*>>",
                            "(lambda",
                            "a < b",
                            "__nv_x"}) {
    const std::string stable = detail::stable_label(label);
    EXPECT_TRUE(seen.insert(stable).second) << label << " became " << stable;
    EXPECT_EQ(detail::stable_label(stable), stable);
  }
}

TEST(StableLabel, MasksWhatACompilerOrBackendSpells) {
  const std::vector<std::vector<std::string>> alike = {
      {"<type>", "app::Solver<double>::run(int) const::<lambda(int)>", "(lambda at a.cpp:3:9)", "ZN3app3runEvEUliE_",
       "__nv_hdl_wrapper_t<false, __nv_dl_tag<void (*)(), &run, 1u>, void(int)>"},
      {"A<<space>>::setup", "A<Kokkos::Serial>::setup", "A<Kokkos::Experimental::HIP>::setup",
       "A<kbudget::SimulatedGPU>::setup"},
      {"<anonymous>::Pack", "{anonymous}::Pack", "(anonymous namespace)::Pack", "N12_GLOBAL__N_14PackE"},
      {"Pack<Kokkos::View<type>>", "Pack<Kokkos::View<double*> >", "Pack<Kokkos::View<double *, Kokkos::CudaSpace>>"}};
  for (const auto& labels : alike) {
    for (const std::string& label : labels) EXPECT_EQ(detail::stable_label(label), labels[0]) << label;
  }
}

TEST(StableLabel, LetsTheBareMaskStandForAllThatFormatOneMasked) {
  const Counts counts = fake::record(
      [] { fake::in_region("A<Kokkos::Serial>::setup", [] { fake::kernel("5point"), fake::kernel("plain"); }); });
  EXPECT_HOLDS(counts, std::vector<Budget>(20, kernels().like("<type>").at("<type>") == 1));
  EXPECT_HOLDS(counts, kernels().like("7stencil") == 0, kernels().at("A<Kokkos::Cuda>::setup") == 2);
  EXPECT_FALSE(check(counts, kernels().at("A<Kokkos::Serial>::solve") == 2));
}
