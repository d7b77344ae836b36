#include "tool/typical_step.hpp"

#include <gtest/gtest.h>

#include "reports/process_report.hpp"
#include "support/fake.hpp"

namespace {

// Each character is a kernel's label.
fake::Table table_with_step_of(const std::string& labels) {
  fake::RecorderOptions options = fake::untraced();
  options.logs_order = true;
  fake::Table table = fake::record(
                          [&] {
                            for (const char label : labels) fake::kernel({label});
                          },
                          options)
                          .table();
  keep_typical_step(table);
  return table;
}

std::string step_in(const fake::Table& table) {
  std::string labels;
  for (const fake::Occurrence& event : table.order.events) labels += table.event(event.row).label;
  return labels;
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  fake::times(count, [&] { all += text; });
  return all;
}

}  // namespace

TEST(TypicalStep, IsOneRoundOfTheLoopFromItsFirstEvent) {
  EXPECT_EQ(step_in(table_with_step_of("xyz" + repeated("cab", 10) + "w")), "cab");
  EXPECT_EQ(table_with_step_of("xyz" + repeated("cab", 10) + "w").order.repeats, 10);
  for (int cut = 0; cut < 7; ++cut) {
    EXPECT_EQ(step_in(table_with_step_of(repeated("apqpqfz", 5000) + std::string(cut, 'w'))), "apqpqfz");
  }
}

TEST(TypicalStep, IsNotTheRareRound) {
  EXPECT_EQ(step_in(table_with_step_of(repeated(repeated("ahijklmfz", 19) + "aRSTUVfz", 5))), "ahijklmfz");
}

TEST(TypicalStep, IsBounded) {
  EXPECT_EQ(step_in(table_with_step_of("abc")), "abc");
  EXPECT_EQ(table_with_step_of("abc").order.repeats, 0);
  const fake::Table table = table_with_step_of(repeated("a" + std::string(500, 'b') + std::string(500, 'c'), 5));
  EXPECT_LE(table.order.events.size(), fake::max_step_events);
}

TEST(TypicalStep, IsKeptInAReport) {
  const std::string report = fake::write_report({"job", 0, 1, 0, true}, table_with_step_of(repeated("ab", 4)));
  EXPECT_EQ(step_in(fake::read_report(report)), "ab");
  EXPECT_EQ(fake::read_report(report).order.repeats, 4);
}
