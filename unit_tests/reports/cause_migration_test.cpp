// The words here are as released versions wrote them, and must never change.

#include "reports/cause_migration.hpp"

#include "reports/json_values.hpp"
#include "support/expectations.hpp"

namespace {

std::string migrated(const std::string& words) {
  using namespace kbudget::detail;
  return json_of(SharedValue(migrate_cause_words(words))).dump();
}

}  // namespace

TEST(CauseMigration, ReadsCopiesAndFills) {
  EXPECT_EQ(migrated(R"x("a" (Host) <- "b" (Cuda))x"),
            R"({"kind":"copy","label":"a","space":"Host","source_label":"b","source_space":"Cuda"})");
  EXPECT_EQ(migrated(R"("a" (Host) <- itself)"), R"({"kind":"copy","label":"a","space":"Host","self_copy":true})");
  EXPECT_EQ(migrated(R"x(fill "x" (Host))x"), R"({"kind":"fill","label":"x","space":"Host"})");
}

TEST(CauseMigration, ReadsFencesKernelsAndAllocations) {
  EXPECT_EQ(migrated(R"(global fence "halo")"), R"({"kind":"fence","global":true,"label":"halo"})");
  EXPECT_EQ(migrated(R"(instance fence "halo")"), R"({"kind":"fence","label":"halo"})");
  EXPECT_EQ(migrated("global fence (unnamed)"), R"({"kind":"fence","global":true,"unnamed":true})");
  EXPECT_EQ(migrated("instance fence (unnamed)"), R"({"kind":"fence","unnamed":true})");
  EXPECT_EQ(migrated(R"(kernel "pack")"), R"({"kind":"kernel","label":"pack"})");
  EXPECT_EQ(migrated(R"x(allocation "a" (Cuda))x"), R"({"kind":"allocation","label":"a","space":"Cuda"})");
}

TEST(CauseMigration, ReadsAwkwardLabelsAndSpaces) {
  const auto copy = kbudget::detail::migrate_cause_words(
      R"x("q\"uo\\te\nline\t\x1b\xff) <- (" (My (pool)) <- ") <- (" (Other (pool)))x");
  EXPECT_EQ(copy.label, "q\"uo\\te\nline\t\x1b\xff) <- (");
  EXPECT_EQ(copy.space, "My (pool)");
  EXPECT_EQ(copy.source_label, ") <- (");
  EXPECT_EQ(copy.source_space, "Other (pool)");
}

TEST(CauseMigration, RefusesOtherWords) {
  EXPECT_ERROR(migrated("kernel pack"), "expected a label");
  EXPECT_ERROR(migrated(R"x("a" (Host))x"), "in a copy");
}
