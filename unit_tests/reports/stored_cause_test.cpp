#include "reports/stored_cause.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(StoredCause, ReadsBackWhatIsDescribed) {
  const Counts counts = fake::record([] {
    const std::string label = fake::awkward_label() + ") <- (";
    fake::copy(label, label, 8, "My (pool)"), fake::copy(label, "Scalar"), fake::kernel(label), fake::fence(label, 1);
    fake::fence("Kokkos::fence: Unnamed Global Fence"), fake::copy(label, label), fake::allocate(label, 8, "a");
  });
  for (const detail::Row& row : counts.table().rows()) {
    if (!detail::kinds[row.event.kind].happens) continue;
    EXPECT_TRUE(detail::read_stored_cause(describe(row.event.action())) == row.event.action())
        << describe(row.event.action());
  }
  EXPECT_ERROR(detail::read_stored_cause("kernel pack"), "expected a label");
}
