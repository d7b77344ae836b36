#include "budget_file/version_one.hpp"

#include "output/update_text.hpp"
#include "support/expectations.hpp"
#include "support/records.hpp"

using namespace kbudget;
using fake::checked;
using fake::fencing;
using fake::recorded;

TEST(VersionOne, LetsEveryRuleOfASectionOverride) {
  const std::string old = "kbudget 1\nfences() <= 1\n[ranks=1]\nfences() <= 3\n";
  EXPECT_TRUE(checked(old, fencing(3)).holds());
  EXPECT_HAS(describe(checked(old, fencing(4))), "b:4: fences() <= 3: counted 4");
  EXPECT_FALSE(checked(old, fencing(3, 2)).holds());
  EXPECT_ERROR(checked("kbudget 1\n[ranks=1]\nfences() <= 1\n[backend=Serial]\nfences() <= 2", fencing(1)),
               "disagrees");
  EXPECT_ERROR(checked("kbudget 1\n[ranks=1]\nfenses() <= 1", fencing(1)), "b:3:1: unknown selector");
}

TEST(VersionOne, TakesARecordedRowAsItWasObserved) {
  const fake::Job job(1, [](int) { fake::kernel(), fake::pop(), fake::in_region("r", [] { fake::kernel(); }); });
  const std::string rules = "[backend=Serial kokkos=4.5 ranks=1]\nkernels().named(\"k\").at(\"r\") == 1\n";
  EXPECT_TRUE(checked("kbudget 1\n" + rules, job).holds());
  EXPECT_FALSE(checked("kbudget 2\n" + rules, job).is_conclusive());
}

TEST(VersionOne, KeepsItsMeaningThroughAnUpdate) {
  const std::string old =
      "kbudget 1\nfences() <= 1 # why\n[ranks=1]\nfences() <= 3\n[backend=Serial kokkos=4.5 ranks=2]\nkernels() == 1\n";
  const std::string migrated = recorded(old, fencing(3));
  EXPECT_HAS(migrated, "kbudget 3\nfences() <= 1 # why\n[ranks=1]\noverride fences() <= 3\ninherited [backend");
  EXPECT_TRUE(checked(migrated, fencing(3)).holds());
  for (const int fences : {0, 1, 2})
    EXPECT_EQ(checked(migrated, fencing(fences, 2)).holds(), checked(old, fencing(fences, 2)).holds());
  EXPECT_LACKS(recorded(migrated, fencing(1, 2)), "inherited");
  EXPECT_FALSE(checked("kbudget 2\nfences() <= 1\n[ranks=1]\nfences() <= 3\n", fencing(3)).holds());
}

TEST(VersionOne, SaysWhatAnUpdateAbsorbsAndKeepsACommentedRule) {
  const auto document = detail::BudgetDocument::parse(
      "kbudget 1\n[backend=Serial kokkos=4.5 ranks=1]\nfences() == 1\nkernels() == 1  # mine\n", "b");
  detail::BudgetUpdate update(document, {});
  EXPECT_HAS(detail::describe({update.record({fencing(2)})}), "b:3: fences() == 1: counted 2 (+1)");
  EXPECT_HAS(update.text(), "ranks=1]\nkernels() == 1  # mine\n");
  EXPECT_ERROR(checked(update.text() + "<<<<<<< HEAD\n", fencing(2)), "merge conflict");
}
