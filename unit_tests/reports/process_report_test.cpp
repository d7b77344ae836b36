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
