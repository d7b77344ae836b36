// Follows the advice of each sort of finding on real Kokkos, with programs/advice.cpp.

#include <nlohmann/json.hpp>

#include "shell.hpp"
#include "util/text.hpp"

class Advice : public Shell {
 protected:
  /// The fault is found at its line and its rule fails. After the fix the rule holds, `gain` is lower, nothing is found
  /// and the answer is the one that a CPU gives.
  void follow(const std::string& program, const std::string& kind, const std::string& gain) const {
    SCOPED_TRACE(program + " " + kind);
    const bool uses_mpi = kind == "unfenced_send" || kind == "race";
    const std::string start = uses_mpi ? " --mpi-calls -- $MPIRUN 2 " : " -- ";
    const std::string faulty = run(0, "kbudget run -o faulty" + start + program + " " + kind);
    const std::string fixed = run(0, "kbudget run -o fixed" + start + program + " " + kind + " fixed");
    EXPECT_HAS(fixed, "Findings: none");
    EXPECT_EQ(answer_in(fixed), answer_in(run(0, (uses_mpi ? "$MPIRUN 2 advice " : "advice ") + kind)));

    const nlohmann::json findings = nlohmann::json::parse(sh("kbudget show faulty --json").out)["findings"];
    ASSERT_EQ(findings.size(), 1U) << faulty;
    const nlohmann::json& problem = findings[0]["problems"][0];
    EXPECT_EQ(problem["kind"], kind) << faulty;
    const std::string line =
        run(0, "grep -nE '; +//.* " + kind + "( |$)' $SOURCE/ctest/programs/advice.cpp | cut -d: -f1");
    EXPECT_EQ(findings[0]["place"].get<std::string>() + "\n", "advice.cpp:" + line);

    folder.write("rule.budget", "kbudget 2\n" + problem["rule"].get<std::string>() + "\n");
    run(1, "kbudget check rule.budget --reports faulty");
    run(0, "kbudget check rule.budget --reports fixed");
    EXPECT_LT(count("fixed", gain), count("faulty", gain));
    run(0, "rm -r faulty fixed");
  }

  void follow_those_of_any_build(const std::string& program) const {
    follow(program, "blocking_copy", "fences().global()");
    follow(program, "needless_fence", "fences()");
    follow(program, "fence_before_copy", "fences()");
    follow(program, "global_fence", "fences().global()");
    follow(program, "repeated_allocation", "allocations()");
    follow(program, "scalar_read", "fences()");
    follow(program, "small_transfer", "mirror_transfers()");
    follow(program, "open_region", "kernels().in(\"step\")");
  }

 private:
  static std::string answer_in(const std::string& out) {
    const std::size_t begin = out.find("answer ");
    return begin == std::string::npos ? out : out.substr(begin, out.find('\n', begin) - begin);
  }

  [[nodiscard]] std::int64_t count(const std::string& reports, const std::string& selector) const {
    const std::string out = sh("kbudget show " + reports + " --json --select " + shell_word(selector)).out;
    return nlohmann::json::parse(
        out)[kbudget::detail::ends_with(selector, ".bytes()") ? "selected_bytes" : "selected"]["total"];
  }
};

using AdviceOnGpu = Advice;

TEST_F(Advice, IsRightOnACpu) { follow_those_of_any_build("advice"); }

TEST_F(Advice, IsRightForASendWithAKernelInFlight) { follow("advice", "unfenced_send", "mpi_calls().unfenced()"); }

TEST_F(Advice, ComesFirstAndFollowsTheSelection) {
  const std::string out = run(0, "kbudget run -- advice blocking_copy | tail -n +2");
  EXPECT_TRUE(kbudget::detail::starts_with(out, cpu_build_line + std::string("Findings\n 1. advice.cpp:"))) << out;
  EXPECT_HAS(run(0, "kbudget show kbudget-reports --select 'fills()'"), "blocking deep_copy in a loop, 10 times");
  EXPECT_HAS(run(0, "kbudget show kbudget-reports --select 'allocations()'"), "Findings: none");
}

TEST_F(Advice, HasItsLineInTheTraceToo) {
  run(0, "kbudget run --trace trace.json -- advice blocking_copy");
  const nlohmann::json finding = nlohmann::json::parse(sh("kbudget show kbudget-reports --json").out)["findings"][0];
  const nlohmann::json trace = nlohmann::json::parse(folder.read("trace.json"));
  int fills = 0;
  for (const nlohmann::json& event : trace["traceEvents"]) {
    if (event.value("cat", "") != "fill") continue;
    ++fills;
    EXPECT_EQ(event["args"]["source"], finding["place"]);
    EXPECT_EQ(event["args"]["file"], finding["file"]);
  }
  EXPECT_EQ(fills, 10);
}

TEST_F(AdviceOnGpu, IsRightForHazards) {
  follow("advice_on_gpu", "wrong_side", "hazards()");
  follow("advice_on_gpu", "stale", "hazards()");
  follow("advice_on_gpu", "race", "hazards()");
}

TEST_F(AdviceOnGpu, IsRightForWaste) {
  follow("advice_on_gpu", "wasted_copy", "copies().bytes()");
  follow("advice_on_gpu", "wasted_fill", "fills().bytes()");
  follow("advice_on_gpu", "wasted_initialization", "initializations().bytes()");
}

TEST_F(AdviceOnGpu, IsRightAsOnACpu) { follow_those_of_any_build("advice_on_gpu"); }

TEST_F(Advice, GoesOnAPageThatReplacesNoReportOrBudgetFile) {
  run(0, "kbudget run -o reports --html page.html -- advice blocking_copy");
  EXPECT_HAS(folder.read("page.html"), "blocking deep_copy in a loop");
  folder.write("app.budget", "# ours\nkbudget 2\nfills() == 0\n");
  EXPECT_HAS(run(2, "kbudget show reports --html app.budget"), "would replace");
  EXPECT_HAS(run(2, "kbudget show reports --html reports/rank0*"), "would replace");
  EXPECT_LACKS(run(2, "kbudget run --html missing/page.html -- advice blocking_copy"), "answer");
}
