#include <nlohmann/json.hpp>

#include "shell.hpp"
#include "support/fake.hpp"
#include "util/json_text.hpp"

using Show = Shell;
using nlohmann::json;

TEST_F(Show, SummarizesARunAndSelects) {
  const std::string out = run(0, "kbudget run -- workload push:outer push:inner '3*kernel:k' pop copy:x pop");
  EXPECT_HAS(out, "3 kernels ran on ");
  EXPECT_HAS(out, "not timed");
  EXPECT_HAS(out, "in outer/inner");
  EXPECT_LACKS(run(0, "kbudget show kbudget-reports --select 'copies()'"), "inner");
  EXPECT_HAS(run(0, "kbudget show kbudget-reports --depth 1 --top 1"), "(1 region not listed)");
  EXPECT_HAS(run(2, "kbudget show kbudget-reports --select 'copies().in(\"outre\")'"), "did you mean \"outer\"");
  EXPECT_HAS(run(2, "kbudget show kbudget-reports --rank 1"), "no rank 1");
  EXPECT_HAS(run(3, "kbudget run -- workload steal-fences"), "replaced");
}

TEST_F(Show, WritesJsonWithUnitsAndWholeLabels) {
  const std::string label = fake::awkward_label() + std::string(10'000, 'x');
  EXPECT_HAS(run(0, "kbudget run --time -- workload push:r " + shell_word("2*kernel:" + label) + " mark:m pop"),
             "host time with no fence added");
  const json overview = json::parse(sh("kbudget show kbudget-reports --json").out);
  EXPECT_EQ(kbudget::detail::from_unicode(overview["events"][0]["label"].get<std::string>()), label);
  EXPECT_EQ(overview["events"][0]["count"]["total"], 2);
  EXPECT_GT(overview["events"][0]["mean_ns"], 0);
  EXPECT_GE(overview["regions"][1]["inclusive"]["time_ns"]["total"], overview["events"][0]["time_ns"]);
  EXPECT_EQ(overview["totals"]["in_bytes"]["total"], 0);
  EXPECT_GT(overview["marks"][0]["per_second"], 0);
}

TEST_F(Show, AddsFencesForTimingOnlyWhenAsked) {
  const std::string logged = "KOKKOS_TOOLS_LIBS=$TOOLS/liblogging_tool.so kbudget run ";
  const auto lines = [&](const std::string& flag) {
    return line_count(sh(logged + flag + " -- workload push:r pop | grep '^fence Kokkos::Tools'").out);
  };
  EXPECT_EQ(lines("--time"), lines(""));
  EXPECT_HAS(run(0, "kbudget run --time-fenced -o f -- workload kernel:k"), "with fences added");
  run(0, "kbudget run -o p -- workload kernel:k && kbudget diff p f");
}

TEST_F(Show, ComparesTwoRuns) {
  run(0, "kbudget run -o a -- workload fence:gone kernel:k && kbudget run -o b -- workload '3*kernel:k'");
  const std::string out = run(1, "kbudget diff a b");
  EXPECT_HAS(out, "+2  (top level)  kernel \"k\"  1 -> 3\n");
  EXPECT_HAS(out, "-1  (top level)  global fence \"gone\"  1 -> 0\n");
  run(0, "kbudget diff a a && kbudget diff a b --select 'copies()'");
  EXPECT_HAS(run(2, "kbudget diff a b --select 'copies().in(\"x\")'"), "never entered");
}

TEST_F(Show, TrapsTheFirstMatchingEvent) {
  const std::string out =
      run(3, "kbudget run --trap 'fences().in(\"r\")' -- workload fence:a print:before push:r fence:b print:after");
  EXPECT_HAS(out, "before");
  EXPECT_HAS(out, "global fence \"b\" in r");
  EXPECT_HAS(out, "killed by signal 5");
  EXPECT_LACKS(out, "after");
}

TEST_F(Show, GivesLinesOrSaysHowToGetThem) {
  if (std::getenv("WITH_LINES") == nullptr) GTEST_SKIP() << "built without libbacktrace";
  folder.write("b", "kbudget 2\nfences().user() == 0\n");
  EXPECT_HAS(run(1, "cp $(command -v workload) w && kbudget check b -o r -- ./w fence:f"), "workload.cpp:");
  EXPECT_HAS(run(1, "touch w && kbudget check b --reports r"), "has changed since the run");
  folder.write("junk", std::string(64, '\x7f'));
  EXPECT_HAS(run(1, "objcopy --update-section .debug_info=junk w broken && kbudget check b -- ./broken fence:f"),
             "libbacktrace cannot read the debug information of broken");
  EXPECT_HAS(run(1, "strip -g w && kbudget check b -- ./w fence:f"),
             "the calling code in w has no debug information; compile with -g");
}

TEST_F(Show, WritesATimelineWithATrackForEachThread) {
  run(0, "kbudget run --trace t.json -- workload push:r kernel:k " + shell_word("thread:" + fake::awkward_label()) +
             " pop");
  const json trace = json::parse(folder.read("t.json"));
  std::map<std::string, json> by_category;
  for (const json& event : trace["traceEvents"]) by_category[event.value("cat", "")] = event;
  EXPECT_EQ(trace["otherData"]["cut"], false);
  EXPECT_EQ(by_category["kernel"]["ph"], "X");
  EXPECT_GE(by_category["kernel"]["ts"], by_category["region"]["ts"]);
  EXPECT_LE(by_category["kernel"]["dur"], by_category["region"]["dur"]);
  EXPECT_NE(by_category["fence"]["tid"], by_category["kernel"]["tid"]);

  EXPECT_HAS(run(0, "kbudget run --trace t.json -- workload '600000*mark:m'"), "is cut");
  EXPECT_HAS(run(0, "head -n 1 t.json"), "\"cut\":true");
  EXPECT_LT(std::stoi(run(0, "wc -l < t.json")), 500'010);
}

TEST_F(Show, SumsHardwareCountersIntoTheTree) {
  const Result result = sh("kbudget run --papi perf::TASK-CLOCK -- workload push:busy '50*kernel:k' pop");
  for (const char* lack :
       {"this kbudget was built without PAPI", "PAPI does not start on this machine",
        "PAPI cannot count \"perf::TASK-CLOCK\" on this machine", "PAPI cannot count perf::TASK-CLOCK on this machine",
        "PAPI cannot count anything on this machine"}) {
    if (result.code == 2 && has(result.err, lack)) GTEST_SKIP() << result.err;
  }
  ASSERT_EQ(result.code, 0) << result.all();
  EXPECT_HAS(result.out, "perf::TASK-CLOCK");
  const json overview = json::parse(sh("kbudget show kbudget-reports --json").out);
  EXPECT_GT(overview["regions"][1]["inclusive"]["meters"]["perf::TASK-CLOCK"]["total"], 0);
}
