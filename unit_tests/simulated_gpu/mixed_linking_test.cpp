#include "simulated_gpu/mixed_linking.hpp"

#include <typeinfo>

#include "simulated_gpu/support.hpp"

namespace {

bool is_foreign(const std::string& symbol) {
  const std::string table = std::string("\0main\0", 6) + symbol + std::string("\0end\0", 5);
  const std::string_view found = kbudget::detail::gpu::foreign_symbol(table);
  EXPECT_TRUE(found.empty() || found == symbol) << found;
  return !found.empty();
}

TEST(MixedLinking, FindsUntaggedUsesOfTheDefaultSpace) {
  const std::string kokkos = "_ZN6Kokkos";
  EXPECT_TRUE(is_foreign(kokkos + "4ViewIPdJEEC2Ev"));
  EXPECT_TRUE(is_foreign(kokkos + "4ViewIPA3_KiJEED2Ev"));
  EXPECT_TRUE(is_foreign(kokkos + "11RangePolicyIJEEC2Emm"));
  EXPECT_FALSE(is_foreign(kokkos + "4ViewIPdJNS_9HostSpaceEEEC2Ev"));
  EXPECT_FALSE(is_foreign(kokkos + "11RangePolicyIJNS_6SerialEEEC2Emm"));
  EXPECT_FALSE(is_foreign("_ZN5other4ViewIPdJEEC2Ev"));
  EXPECT_FALSE(is_foreign(typeid(Kokkos::View<double*>).name()));
  EXPECT_FALSE(is_foreign(typeid(Kokkos::RangePolicy<>).name()));
}

TEST(MixedLinking, FindsThemInFunctionTemplates) {
  const std::string of_a_view = "EvRKNS_4ViewIT_JDpT0_EEE";
  EXPECT_TRUE(is_foreign("_ZN6Kokkos9deep_copyIPiJES1_JNS_9HostSpaceEEE" + of_a_view + ".isra.0"));
  EXPECT_TRUE(is_foreign("_ZN6Kokkos7reallocIPPdJEE" + of_a_view));
  EXPECT_FALSE(is_foreign("_ZN6Kokkos7reallocIPPdJNS_9HostSpaceEEE" + of_a_view));
  EXPECT_FALSE(is_foreign("_ZN6Kokkos7reallocIPPdJEEEvRKNS_4ViewB31built_for_kbudget_simulated_gpuIT_JDpT0_EEE"));
}

}  // namespace
