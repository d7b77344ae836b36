#include "model/hazard.hpp"

#include "query/matcher.hpp"
#include "support/expectations.hpp"

namespace {

using kbudget::detail::HazardKind;
using kbudget::detail::UseKind;

std::string hazard_message(const kbudget::detail::HazardUses& uses) {
  const auto text = describe(uses, "v", "Cuda", {"a.cpp:2"}, {"a.cpp:1"});
  return text.subject + ": " + text.use + " " + text.cause + "; " + text.fix;
}

}  // namespace

TEST(Hazard, OnTheWrongSideHasAFixForEachUser) {
  EXPECT_EQ(
      hazard_message({HazardKind::wrong_side, {UseKind::host_code, true}}),
      "wrong side for \"v\": host code writes it at a.cpp:2 but it is in device memory; use a mirror and deep_copy");
  EXPECT_EQ(hazard_message({HazardKind::wrong_side, {UseKind::kernel, false, "k"}}),
            "wrong side for \"v\": kernel \"k\" reads it at a.cpp:2 but it is in host memory; give the kernel a device "
            "View, and capture *this or copies of members in place of this");
  EXPECT_EQ(hazard_message({HazardKind::wrong_side, {UseKind::mpi_call, false, "MPI_Send"}}),
            "wrong side for \"v\": MPI_Send reads it at a.cpp:2 but it is in device memory and MPI is not GPU-aware; "
            "pass a host copy");
}

TEST(Hazard, NamesEachLaunchAfterItsAccess) {
  const auto text = describe(
      kbudget::detail::HazardUses{HazardKind::race, {UseKind::kernel, false, "k"}, {UseKind::kernel, true, "e"}}, "v",
      "Cuda", {"a.cpp:4", "a.cpp:3"}, {"a.cpp:2", "a.cpp:1"});
  EXPECT_EQ(text.use, "kernel \"k\" reads it at a.cpp:4 (launched at a.cpp:3)");
  EXPECT_EQ(text.cause, "while kernel \"e\" may still write it at a.cpp:2 (launched at a.cpp:1)");
}

TEST(Hazard, NamesTheEarlierUse) {
  EXPECT_EQ(
      hazard_message({HazardKind::race, {UseKind::mpi_call, false, "MPI_Send"}, {UseKind::kernel, true, "{access}"}}),
      "race on \"v\": MPI_Send reads it at a.cpp:2 while kernel \"{access}\" from a.cpp:1 may still write it; "
      "fence that instance between them");
  EXPECT_EQ(hazard_message({HazardKind::race, {UseKind::free, true}, {UseKind::mpi_call, false, "MPI_Isend"}}),
            "race on \"v\": host code frees it at a.cpp:2 while MPI_Isend from a.cpp:1 may still read it; wait for its "
            "request between them");
  EXPECT_EQ(hazard_message({HazardKind::stale, {UseKind::kernel}, {UseKind::copy, true}}),
            "stale side of \"v\": a kernel reads it at a.cpp:2 after a copy from a.cpp:1 wrote the other side; mark "
            "that side as modified, and sync between them");
}

TEST(Hazard, OfEachKindHasAFilterThatSelectsItAlone) {
  using namespace kbudget::detail;
  const auto all = map_hazard_kinds([](const HazardTraits& it) { return it; });
  for (const HazardTraits& kind : all) {
    const auto with_filter = [&](const Query& query, const HazardTraits& of) {
      const FilterTraits* filter = filter_kinds.find(of.filter);
      if (filter == nullptr) throw kbudget::Error(std::string(of.name) + " has no filter");
      return query.with({filter->key});
    };
    const Query query = with_filter({SelectorKind::hazards}, kind);
    for (const HazardTraits& other : all) {
      Event event;
      event.kind = Kind::hazard;
      event.hazard = SharedValue(HazardUses{other.key});
      Table table;
      const RowIndex row = table.find_or_add(event);
      EXPECT_EQ(Matcher(table).selects(query, row), other.key == kind.key) << query.text() << " on " << other.name;
      if (other.key == kind.key) {
        EXPECT_NO_THROW(with_filter(query, other));
      } else {
        EXPECT_ERROR(with_filter(query, other), "nothing is both");
      }
    }
  }
}
