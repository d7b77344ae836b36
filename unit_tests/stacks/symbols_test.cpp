#include "stacks/symbols.hpp"

#include "support/expectations.hpp"

TEST(Symbols, DropTypesFromFunctionNames) {
  using kbudget::detail::bare_function_name;
  EXPECT_EQ(bare_function_name("void Kokkos::deep_copy<double*, Kokkos::HostSpace>(int, char const*)"),
            "Kokkos::deep_copy");
  EXPECT_EQ(bare_function_name("Tpetra::Vector<double>::dot(Tpetra::Vector<double> const&) const"),
            "Tpetra::Vector::dot");
  EXPECT_EQ(bare_function_name("(anonymous namespace)::pack(int)"), "pack");
  EXPECT_EQ(bare_function_name("app::(anonymous namespace)::pack(int)"), "app::pack");
  EXPECT_EQ(bare_function_name("std::function<void ()>::operator()() const"), "std::function::operator");
  EXPECT_EQ(bare_function_name("app::run()::{lambda(int)#1}::operator()(int) const"), "app::run");
}

TEST(Symbols, FindTheScopesOfASymbolThatTheDemanglerRefuses) {
  using kbudget::detail::bare_function_name;
  EXPECT_EQ(bare_function_name("_ZN6Kokkos4Impl7AdaptorIiE7executeEvQ1x"), "Kokkos::Impl::Adaptor");
  EXPECT_EQ(bare_function_name("_ZNKSt8__detail5SynthclEvQ1x"), "std::__detail::Synth");
  EXPECT_EQ(bare_function_name("_ZZN7kbudget6detail12_GLOBAL__N_13runEvENKUlvE_clEv"), "kbudget::detail::run");
  EXPECT_EQ(bare_function_name("_ZN99short"), "short");
  EXPECT_EQ(bare_function_name("_Z"), "_Z");
}
