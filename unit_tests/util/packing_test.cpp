#include "util/packing.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Packing, CarriesEveryFieldOfAnEvent) {
  const Counts counts =
      fake::record([] { fake::in_region("r", [] { fake::copy("a", "b", 8, "Cuda"), fake::mpi_call("MPI_Send"); }); });
  for (const detail::Row& row : counts.table().rows()) {
    const std::string bytes = detail::Packer()(row.event).bytes;
    const auto event = detail::Unpacker(bytes).next<detail::Event>();
    EXPECT_TRUE(tie_fields(event) == tie_fields(row.event));
  }
}

TEST(Packing, MergesMaps) {
  using Ranks = std::map<std::string, detail::NumberSet>;
  Ranks merged = {{"a", {0, 0}}};
  detail::Unpacker(detail::Packer()(Ranks{{"a", {1, 1}}, {"b", {1, 1}}}).bytes)(merged);
  EXPECT_EQ(merged["a"].list() + " " + merged["b"].list(), "0-1 1");
}
