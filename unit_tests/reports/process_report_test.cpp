#include "reports/process_report.hpp"

#include <sstream>

#include "reports/json_values.hpp"
#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

namespace {

std::string report_of(unsigned seed) {
  std::mt19937 random(seed);
  const Counts counts = fake::record([&] {
    fake::in_region(fake::awkward_label(),
                    [&] { fake::fence("two", fake::openmp), fake::fence("two"), fake::random_work(random, 60); });
  });
  return detail::write_report({"job", 1, 2, 3, true}, counts.table());
}

}  // namespace

TEST(ProcessReport, ReadsBackAllThatWasWritten) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const std::string text = report_of(seed);
    std::istringstream in(text);
    const detail::Table table = detail::read_report(text);
    EXPECT_EQ(detail::write_report(detail::read_report_header(in), table), text);
    EXPECT_EQ(table.event(0).label, fake::awkward_label());
  }
}

TEST(ProcessReport, ReadsACauseFromItsObjectAndFromWordsOnlyWithoutOne) {
  const Counts counts = fake::record([] { fake::kernel("pack"), fake::mpi_call("MPI_Send"); });
  detail::Json report = detail::Json::parse(detail::write_report({"job", 0, 1, 0, true}, counts.table()));
  detail::Json& send = report["rows"][1];
  const auto label_of_cause = [&] {
    const auto cause = detail::read_report(report.dump()).event(1).cause;
    return cause ? cause->label : "no cause";
  };
  EXPECT_EQ(send["cause"], describe(counts.table().event(0).action()));
  EXPECT_EQ(send["cause_event"].dump(), R"({"kind":"kernel","label":"pack"})");
  send["cause"] = "the words of a later release";
  EXPECT_EQ(label_of_cause(), "pack");
  send["cause_event"].erase("kind");
  EXPECT_ERROR(label_of_cause(), "\"kind\" is missing");
  send.erase("cause_event");
  send["cause"] = "kernel \"old\"";
  EXPECT_EQ(label_of_cause(), "old");
}

TEST(ProcessReport, KeepsEachSortOfCauseExactly) {
  const Counts counts = fake::record([] {
    const std::string label = fake::awkward_label() + ") <- (";
    fake::copy(label, label, 8, "My\t) <- (pool)"), fake::copy(label, "Scalar"), fake::kernel(label),
        fake::fence(label, 1);
    fake::fence("Kokkos::fence: Unnamed Global Fence"), fake::copy(label, "b"), fake::allocate(label, 8, "a");
  });
  for (const detail::Row& row : counts.table().rows()) {
    detail::Event event;
    event.kind = detail::Kind::fence;
    event.cause = detail::SharedValue(row.event.action());
    detail::Table table;
    table.find_or_add(event);
    const detail::Table read = detail::read_report(detail::write_report({"job", 0, 1, 0, true}, table));
    EXPECT_TRUE(read.event(0).cause == event.cause) << describe(*event.cause);
  }
}

TEST(ProcessReport, KeepsAnyBytesInJson) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string bytes = fake::random_bytes(random) + "\xEF\x9E" + fake::random_bytes(random);
    EXPECT_EQ(detail::from_unicode(detail::to_unicode(bytes)), bytes);
  }
  EXPECT_EQ(detail::Json::parse("\"a\\\"\\\\\\u000a\xC3\xA9\""), detail::to_unicode("a\"\\\n\xC3\xA9"));
}

TEST(ProcessReport, RefusesADamagedOne) {
  const std::string text = report_of(1);
  const auto with = [&](const std::string& from, const std::string& to) {
    return detail::read_report(std::string(text).replace(text.find(from), from.size(), to));
  };
  for (std::size_t size = 0; size + 2 < text.size(); size += 97) {
    EXPECT_ERROR(detail::read_report(text.substr(0, size)), "cut short");
  }
  EXPECT_THROW(with("\"version\": 1", "\"version\": 2"), detail::NewerFormat);
  EXPECT_ERROR(with("\"count\":1", "\"count\":-1"), "whole number");
  EXPECT_ERROR(with("\"count\":1", "\"count\":1.5"), "whole number");
  EXPECT_ERROR(with("\"region\":0", "\"region\":7"), "whole number");
  EXPECT_ERROR(with("\"rows\"", "\"lines\""), "\"rows\" is missing");
  EXPECT_ERROR(with("\"stacks\": []", "\"stacks\": [[1e25]]"), "wrong type");
  EXPECT_ERROR(with("\"fence\"", "\"wall\""), "unknown word");
  EXPECT_ERROR(with("\"faults\": []", "\"faults\": 0"), "expected a list");
  EXPECT_ERROR(detail::read_report(std::string(100'000, '[') + std::string(100'000, ']')), "not a kbudget report");
}

TEST(ProcessReport, NoticesAnyLineOfRowsOrVisitsThatIsGone) {
  const std::string text = report_of(1);
  for (std::size_t at = text.find("\n {"); at < text.find("\"modules\""); at = text.find("\n {", at + 1)) {
    std::string cut = text;
    const std::size_t end = cut.find('\n', at + 1);
    cut.erase(cut[end - 1] == ',' ? at : at - 1, end - at + (cut[end - 1] == ',' ? 0 : 1));
    EXPECT_THROW(detail::read_report(cut), Error) << cut;
  }
  EXPECT_EQ(detail::read_report(detail::Json::parse(text).dump(4)).rows().size(),
            detail::read_report(text).rows().size());
}

TEST(ProcessReport, KeepsVisitsThatAreStoredAsChanges) {
  const Counts counts = fake::record([] {
    for (int step = 0; step < 300; ++step) {
      fake::in_region("s", [&] { fake::copy("a", "b", step), fake::copy("c"), fake::copy("d"), fake::copy("e"); });
    }
  });
  const std::string text = detail::write_report({"job", 0, 1, 0, true}, counts.table());
  EXPECT_HAS(text, "\"changes\"");
  const Counts read(std::make_shared<const detail::Table>(detail::read_report(text)));
  EXPECT_HAS(miss(check(read, copies().bytes().per("s").skip(200) == 0)), "counted 224 to 323");
}
