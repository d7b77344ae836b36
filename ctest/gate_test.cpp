#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "shell.hpp"
#include "support/fake.hpp"
#include "util/text.hpp"

using Gate = Shell;

TEST_F(Gate, RecordsTheSameFileEveryTimeAndThenPasses) {
  const std::string work = " -- workload push:solve kernel: 'fence:at 0x7ffc12345678' copy:x pop";
  run(0, "kbudget check a --update" + work + " && kbudget check b --update" + work);
  EXPECT_EQ(folder.read("a"), folder.read("b"));
  EXPECT_HAS(folder.read("a"), "global fence \"at 0x#\" 1");
  EXPECT_HAS(run(0, "kbudget check a" + work), "budgets hold");
  EXPECT_HAS(run(0, "kbudget check a --update" + work), "already up to date");
  EXPECT_EQ(run(0, "ls -A"), "a\nb\n");
}

TEST_F(Gate, CatchesAFenceThatADependencyAdded) {
  run(0, "kbudget check b --update -- workload push:routine '10*kernel:k' pop");
  const std::string out = run(1, "kbudget check b -- workload push:routine '10*kernel:k' '10*fence:dep::sync' pop");
  EXPECT_HAS(out, "+10  routine  global fence \"dep::sync\"  0 -> 10");
}

TEST_F(Gate, NamesTheTransferThatDisappearedUnderATag) {
  run(0, "kbudget check b --update --tag gpu_aware=yes -- workload copy:imports");
  run(0, "kbudget check b --update --tag gpu_aware=no -- workload copy:exports copy:imports copy:sizes");
  const std::string out = run(1, "kbudget check b --tag GPU_aware=no -- workload copy:exports copy:imports");
  EXPECT_HAS(out, "-1  (top level)  copy \"sizes\" <- \"source\"");
  EXPECT_LACKS(out, "exports");
  run(0, "kbudget check b --tag gpu_aware=yes -- workload copy:imports");
  EXPECT_HAS(run(0, "kbudget check b -- workload copy:imports"), "held to what the nearest recorded ones share");
  run(1, "kbudget check b -- workload copy:imports copy:other");
  folder.write("b", "kbudget 2\n[gpu_aware=no]\ncopies() == 1\n");
  EXPECT_HAS(run(2, "kbudget check b --junit j.xml -- workload copy:imports"), "no rule for [backend=");
  EXPECT_HAS(folder.read("j.xml"), "errors=\"1\"");
}

TEST_F(Gate, CapsPeakMemory) {
  folder.write("b", "kbudget 2\npeak_bytes() <= 3_000_000\n");
  run(0, "kbudget check b -- workload hold:first drop hold:second");
  const std::string out = run(1, "kbudget check b -- workload hold:first hold:second");
  EXPECT_HAS(out, "\"first\"");
  EXPECT_HAS(out, "\"second\"");
}

TEST_F(Gate, ChecksStepsAndOrder) {
  folder.write("b", "kbudget 2\nkernels().per(\"tick\").skip(1) == 1\nfences().user().needless() == 0\n");
  run(0, "kbudget check b -- workload '3*kernel:k' mark:tick kernel:k fence:f mark:tick");
  const std::string out = run(1, "kbudget check b -- workload mark:tick kernel:k mark:tick fence:f fence:g mark:tick");
  EXPECT_HAS(out, "visit 3 of 3 counted 0");
  EXPECT_HAS(out, "\"g\" after global fence \"f\"");
}

TEST_F(Gate, NeverPassesOrUpdatesAfterAnUntrustworthyRun) {
  const std::string budget = "kbudget 2\nfences() >= 0\n";
  folder.write("b", budget);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"workload start finalize exit:7", "failed with exit code 7"},
      {"workload start kill", "killed by signal 9"},
      {"workload start exit:0", "never finalized Kokkos"},
      {"workload start signal-parent", "killed by signal 15"},
      {"true", "never loaded kbudget's tool"},
      {"no-such-program", "cannot start \"no-such-program\""},
      {"workload steal-fences", "replaced kbudget's begin_fence callback"},
      {"workload copy:a steal-copies copy:a", "replaced kbudget's begin_deep_copy callback"},
      {"static_kokkos", "replaced kbudget's allocate_data callback"},
      {"env KBUDGET_TIME=maybe workload start", "use off, host or fenced"},
      {"env OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=3 workload start", "no report from ranks 0, 2 of 3"},
      {"env PMI_RANK=0 PMI_SIZE=2 workload start", "no report from rank 1 of 2"},
      {"env SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 workload start", "no report from rank 1 of 2"},
      {"sh -c 'workload start; truncate -s -40 $KBUDGET_REPORT_DIR/*'", "cut short"},
      {"sh -c 'KBUDGET_REPORT_DIR=b/x workload start'", "cannot make the folder"},
      {"sh -c 'trap \"\" XFSZ; ulimit -f 3; workload copy:a kernel:k'", "could not write the final report"},
  };
  for (const auto& [command, cause] : cases) {
    EXPECT_HAS(run(3, "kbudget check b -- " + command), cause);
    EXPECT_HAS(run(3, "kbudget check b --update -- " + command), cause);
  }
  EXPECT_EQ(folder.read("b"), budget);
  run(0, "SLURM_PROCID=0 SLURM_NTASKS=8 kbudget check b --update -- workload start");
  EXPECT_HAS(run(3, "kbudget check b -- sh -c 'workload start; workload start'"), "reports from several runs");
}

TEST_F(Gate, RefusesAKokkosThatReportsNoFences) {
  folder.write("b", "kbudget 2\nfences() == 0\n");
  EXPECT_HAS(run(3, "kbudget check b -- old_kokkos"), "too old to report fences");
}

TEST_F(Gate, SaysWhatItCannotSee) {
  folder.write("b", "kbudget 2\ncopies().cross_space() == 0\ncopies().cross_space().bytes() == 0\n[ranks=7]\n");
  const std::string out = run(0, "kbudget check b -- workload start");
  EXPECT_HAS(out, "cannot fail");
  EXPECT_EQ(out.find("cannot fail"), out.rfind("cannot fail"));
  EXPECT_HAS(out, "no section applies");
  folder.write("b", "kbudget 2\nmpi_calls() == 0\n");
  EXPECT_HAS(run(3, "kbudget check b -- workload start"), "MPI calls are not observed");
  folder.write("b", "kbudget 2\ncopies().in(\"slove\") == 0\n");
  EXPECT_HAS(run(1, "kbudget check b -- workload push:solve pop"), "did you mean \"solve\"?");
}

TEST_F(Gate, RefusesBadInputBeforeItStartsTheProgram) {
  folder.write("bad", "kbudget 2\nfenses() == 0\n");
  folder.write("good", "kbudget 2\nfences() == 0\n");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"check bad", "bad:2:1: unknown selector \"fenses\"; did you mean \"fences\"?"},
      {"check bad --update", "bad:2:1:"},
      {"check missing", "no such budget file"},
      {"check no/folder --update", "cannot write no/folder"},
      {"check good --junit no/folder", "cannot write no/folder"},
      {"check good --tag x", "KEY=VALUE"},
      {"check good --reports .", "either --reports"},
      {"check good --updat", "--updat"},
      {"run --trap 'fences('", "--trap:1:8:"},
      {"run --trap 'peak_bytes()'", "single events"},
      {"run --select 'copy()'", "unknown selector"},
      {"run --papi NO_SUCH_EVENT", "PAPI"},
      {"run -o good/x", "cannot make the folder"},
      {"show .", "only check and run"},
  };
  for (const auto& [arguments, cause] : cases) EXPECT_HAS(run(2, "kbudget " + arguments + " -- touch started"), cause);
  EXPECT_EQ(run(0, "ls -A"), "bad\ngood\n");
  EXPECT_EQ(folder.read("bad"), "kbudget 2\nfenses() == 0\n");
  run(2, "kbudget");
  EXPECT_HAS(run(0, "kbudget --version"), "kbudget 0.");
  EXPECT_HAS(run(0, "kbudget check --help"), "--update");
}

TEST_F(Gate, PassesArgumentsAndOutputThroughWithoutColour) {
  folder.write("b", "kbudget 2\nfences() == 0\n");
  EXPECT_EQ(run(0, "kbudget check b -- workload start 'print:$HOME; *  --update'"),
            std::string("$HOME; *  --update\nb: 1 budget holds\n") + cpu_build_line);
}

TEST_F(Gate, ColoursOnlyATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || unlockpt(terminal) != 0) GTEST_SKIP() << "there is no terminal to be had";
  folder.write("b", "kbudget 2\nfences() == 0\n");
  const auto shown_with = [&](const std::string& variables) {
    run(0, variables + " TERM=xterm kbudget check b -- workload start >" + ptsname(terminal));
    std::string text(4096, '\0');
    text.resize(std::max<ssize_t>(read(terminal, text.data(), text.size()), 0));
    return text;
  };
  EXPECT_HAS(shown_with("NO_COLOR="), "\033[32mb: 1 budget holds");
  EXPECT_EQ(shown_with("NO_COLOR=1").rfind("b: 1 budget holds", 0), 0U);
  close(terminal);
}

TEST_F(Gate, ChecksTheReportsOfABatchJobAndNeverMixesJobs) {
  folder.write("b", "kbudget 2\nfences().user() == 1\n");
  const std::string batch = "KOKKOS_TOOLS_LIBS=$(kbudget --tool-path) KBUDGET_REPORT_DIR=r ";
  run(0, batch + "workload fence:f && echo '{}' > r/settings.json && kbudget check b --reports r");
  run(0, batch + "KBUDGET_JOB=second workload '2*fence:f'");
  EXPECT_HAS(run(3, "kbudget check b --reports r"), "holds 2 jobs");
  EXPECT_HAS(run(1, "kbudget check b --reports r --job second"), "counted 2");
  EXPECT_HAS(run(3, "kbudget check b -o r -- true"), "never loaded");
  EXPECT_HAS(run(3, "kbudget check b --reports nowhere"), "no reports in nowhere");
  EXPECT_HAS(run(2, "sed -i 's/\"version\": 1/\"version\": 2/' r/rank*; kbudget check b --reports r"),
             "format 2 is newer");
}

TEST_F(Gate, KeepsAwkwardLabelsTextInEveryOutput) {
  const std::string label = fake::awkward_label() + std::string(10'000, 'x');
  const std::string work = " -- workload " + shell_word("push:" + label) + " " + shell_word("fence:" + label);
  folder.write("b", "kbudget 2\nfences().user() == 1\nfences().named(" + kbudget::detail::quote(label) + ") == 1\n");
  run(0, "kbudget check b --update" + work + " && kbudget check b" + work);
  const std::string out =
      run(1, "kbudget check b --junit j.xml --markdown m.md" + work + " fence:more " + shell_word("fence:" + label));
  for (const std::string& text : {out, folder.read("b"), folder.read("j.xml"), folder.read("m.md")}) {
    EXPECT_HAS(text, std::string(10'000, 'x'));
    EXPECT_EQ(text.find_first_of("\x1b\xff\t"), std::string::npos);
  }
  EXPECT_HAS(folder.read("m.md"), "| **missed** | `fences().user() == 1` | `counted 3 (+2)` |");
  EXPECT_HAS(folder.read("m.md"), "<&>\\|`#");
  if (sh("command -v xmllint").code != 0) GTEST_SKIP() << "xmllint is missing";
  EXPECT_HAS(run(0, "xmllint --xpath 'count(//failure) = /testsuites/@failures and count(//failure) = 3' j.xml"),
             "true");
  run(3, "kbudget check b --junit j.xml -- false");
  EXPECT_HAS(run(0, "xmllint --xpath 'string(//error)' j.xml"), "exit code 1");
}

TEST_F(Gate, HandsEveryEventToTheNextTool) {
  const std::string work = "workload push:r '10*kernel:k' section:s pop fence:f";
  const Result alone = sh("KOKKOS_TOOLS_LIBS=$TOOLS/liblogging_tool.so " + work);
  folder.write("b", "kbudget 2\nfences().global() == 1\nkernels().in(\"r\") == 10\n");
  const Result chained = sh("KOKKOS_TOOLS_LIBS=$TOOLS/liblogging_tool.so kbudget check b -- " + work);
  EXPECT_HAS(alone.out, "end 50\n");
  EXPECT_HAS(alone.out, "fence Kokkos::Tools:");
  EXPECT_EQ(chained.out, alone.out + "b: 2 budgets hold\n");
  EXPECT_HAS(chained.err, "logger at 1");
  EXPECT_HAS(run(0,
                 "KOKKOS_TOOLS_LIBS=$TOOLS/liblogging_tool.so counted_workload start count push:r '10*kernel:k' pop "
                 "fence:f check:b"),
             "library: all budgets hold");
}

TEST_F(Gate, ExportsOnlyItsCallbacksAndLinksNeitherKokkosNorMpi) {
  EXPECT_EQ(run(1, "nm -D --defined-only $(kbudget --tool-path) | grep -v ' kokkosp_'"), "");
  EXPECT_HAS(run(0, "nm -D --defined-only $(kbudget --tool-path)"), "kokkosp_begin_fence");
  EXPECT_EQ(run(1, "readelf -d $(kbudget --tool-path) $(command -v kbudget) | grep NEEDED | grep -iE 'kokkos|mpi'"),
            "");
}

TEST_F(Gate, CountsAsTheLibraryDoesInTheSameProcess) {
  const std::vector<std::string> actions = {"fence", "instance-fence", "kernel", "copy", "async-copy",
                                            "fill",  "push",           "pop",    "mark", "thread"};
  for (unsigned seed = 0; seed < 5; ++seed) {
    std::mt19937 random(seed);
    std::string work = "counted_workload start count";
    for (int i = 0; i < 40; ++i) work += " " + actions[random() % actions.size()] + ":" + "abc"[random() % 3];
    run(0, "rm -f library tool; KBUDGET_UPDATE=1 kbudget check tool --update -- " + work + " check:library");
    EXPECT_EQ(folder.read("tool"), folder.read("library")) << work;
    EXPECT_HAS(folder.read("tool"), "\nin \"");
    EXPECT_HAS(run(0, work + " check:tool"), "library: all budgets hold");
  }
}

TEST_F(Gate, LetsALinkedCounterSpanKokkosWholeLife) {
  folder.write("b", "kbudget 2\nfences().user() == 1\n");
  EXPECT_HAS(run(0, "counted_workload count fence:f finalize check:b"), "library: all budgets hold");
  EXPECT_HAS(run(9, "counted_workload start finalize count"), "Kokkos is finalized");
  // The loaded tool takes every slot when Kokkos starts. Only a shared Kokkos lets it hand the events on.
  const bool is_shared = std::getenv("WITH_SHARED_KOKKOS") != nullptr;
  EXPECT_HAS(run(0, "kbudget check b -- counted_workload count fence:f check:b"),
             is_shared ? "library: all budgets hold" : "library: the counts cannot be trusted");
}

TEST_F(Gate, LosesNoFileToItsResults) {
  const std::string budget = "kbudget 2\nfences() == 0\n";
  folder.write("b", budget);
  folder.write("other", budget);
  run(0, "echo earlier > log && kbudget check b --markdown /dev/stdout -- workload start >> log");
  EXPECT_EQ(folder.read("log").rfind("earlier\nb: 1 budget holds\n### ", 0), 0U) << folder.read("log");
  for (const std::string file : {"b", "./b", "link", "other"}) {
    EXPECT_HAS(run(2, "ln -sf b link; kbudget check b --junit " + file + " -- workload start"), "is a budget file");
  }
  EXPECT_HAS(run(2, "kbudget check b --junit x --markdown ./x -- workload start"), "two results");
  EXPECT_EQ(folder.read("b") + folder.read("other"), budget + budget);
}

TEST_F(Gate, LetsNoPassingResultOutliveAFailure) {
  folder.write("good", "kbudget 2\nfences() == 0\n");
  folder.write("bad", "kbudget 2\nfenses() == 0\n");
  const std::string check = "kbudget check --junit j.xml --markdown m.md ";
  for (const std::string failing :
       {"bad -- workload start", "good --updat -- workload start", "good -- workload start >/dev/full",
        "good -- sh -c 'sleep 0.3; workload start' | true"}) {
    run(0, check + "good -- workload start");
    EXPECT_HAS(folder.read("j.xml"), "errors=\"0\"");
    (void)sh(check + failing);
    EXPECT_HAS(folder.read("j.xml"), "errors=\"1\"") << failing;
    EXPECT_HAS(folder.read("m.md"), "nothing trustworthy") << failing;
  }
}

TEST_F(Gate, LetsNoOutputOfAnyCommandOutliveItsFailure) {
  folder.write("b", "kbudget 2\nfences() == 0\n");
  run(0, "kbudget run -o r -- workload start");
  for (const std::string failing :
       {"diff r nowhere --html old", "diff r r --select 'copy()' --html old", "diff r --html old",
        "show nowhere --html old", "show r --top many --html old", "show r --html old -- workload", "shwo r --html=old",
        "run --html old", "run --html old -- no-such-program", "run --trace old -- false",
        "check b --slack --json old -- workload start", "check b --junit no/folder --markdown old -- workload start",
        "check b --look-past '' --junit old -- workload start"}) {
    folder.write("old", "an earlier pass");
    EXPECT_GE(sh("kbudget " + failing).code, 2) << failing;
    EXPECT_LACKS(folder.read("old"), "an earlier pass") << failing;
  }
  folder.write("broken", "kbudget 2\nfenses() == 0\n");
  run(2, "kbudget show --html broken; kbudget show r --html broken");
  EXPECT_EQ(folder.read("broken"), "kbudget 2\nfenses() == 0\n");
}

TEST_F(Gate, NeverTakesOlderReportsForThoseOfARunThatFailed) {
  folder.write("b", "kbudget 2\nfences() >= 0\n");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"no-such-program", "cannot start"},
      {"true", "never loaded"},
      {"workload start finalize exit:7", "failed with exit code 7"},
      {"sh -c 'kill -9 $PPID'", "has not finished"}};
  for (const auto& [command, cause] : cases) {
    run(0, "rm -rf good r alone; kbudget run -o good -- workload start && cp -r good r");
    (void)sh(("kbudget run -o r -- " + command).append("; kbudget run -o alone -- " + command));
    for (const char* later : {"diff good r", "show r", "check b --reports r", "check b --reports alone"})
      EXPECT_HAS(run(3, std::string("kbudget ") + later), cause);
    run(0, "kbudget run -o r -- workload start && kbudget diff good r && kbudget show r");
  }
  for (const std::string mistake : {"run --trap bogus", "run --tarp", "check missing"}) {
    run(2, "kbudget run -o r -- workload start && kbudget " + mistake + " -o r -- workload start");
    EXPECT_HAS(run(3, "kbudget diff good r"), "did not start its command, says r/");
    run(0, "rm r/*.failed && kbudget diff good r");
  }
}

TEST_F(Gate, RefusesAFileThatWasCutOff) {
  folder.write("b", "kbudget 2\nfences() >= 0\n\nrecord slack 10%\n");
  for (const std::string option : {"", "--update"})
    EXPECT_HAS(run(2, "kbudget check b " + option + " -- workload start"),
               "b:4:7: this record is empty, so the file was cut off");
}
