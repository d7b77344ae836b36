#include "budget_file/budget_update.hpp"

#include <algorithm>

#include "kbudget/budget_file.hpp"
#include "kbudget/current_test.hpp"
#include "output/update_text.hpp"
#include "support/approved.hpp"
#include "support/expectations.hpp"
#include "support/records.hpp"
#include "util/files.hpp"

using namespace kbudget;
using fake::checked;
using fake::fencing;
using fake::recorded;

TEST(BudgetUpdate, WritesWhatRanksAndConfigurationsShareOnce) {
  const std::string first = recorded("", example_job(1), {}, detail::RecordOptions{"step"});
  const detail::BudgetDocument document = detail::BudgetDocument::parse(first, "b");
  detail::BudgetUpdate update(document, document.record.options);
  const std::string listed = detail::describe({update.record({fake::built_with(example_job(2), "OpenMP", "5.2.0")})});
  expect_approved("update.txt", listed);
  expect_approved("record.budget", update.text());
}

TEST(BudgetUpdate, NeverEditsOrCancelsAPersonsRule) {
  const std::string start =
      "kbudget 2\r\n# why\r\nfences().in(\"r\") <= 3  # roomy\r\ncopies().at(\"r\") == "
      "0\r\n\r\n[ranks=9]\r\nfences() == 99\r\n";
  const std::string three = recorded(start, fencing(3));
  const std::string four = recorded(three, fencing(4));
  EXPECT_EQ(four.substr(0, start.size()), "kbudget 3" + start.substr(start.find('\r')));
  EXPECT_EQ(recorded(three, fencing(3)), three);
  EXPECT_EQ(recorded(four, fencing(3)), three);
  EXPECT_EQ(line_count(four), std::count(four.begin(), four.end(), '\r'));
  EXPECT_TRUE(checked(three, fencing(3)).holds());
  EXPECT_HAS(describe(checked(four, fencing(4))), "<= 3: counted 4");
  EXPECT_ERROR(checked(three + "copies() == 0\n", fencing(3)), "move your rules above");
  EXPECT_ERROR(checked(three.substr(0, three.rfind("end")) + "copies() == 0\nend", fencing(3)),
               "move your rules above");
  EXPECT_HAS(recorded(three + "# mine\n", fencing(4)), "# mine");
}

TEST(BudgetUpdate, WritesAFileThatIsRefusedWhereverItIsCutOff) {
  const std::string text = recorded("kbudget 2\nkernels() >= 0\nfences() >= 10\n", example_job(1));
  for (std::size_t size = 0; size < text.size() - 1; ++size)
    EXPECT_THROW(detail::BudgetDocument::parse(text.substr(0, size), "b"), Error) << text.substr(0, size);
  EXPECT_ERROR(checked(text.substr(0, text.find("record slack")), example_job(1)), "may be cut off");
  EXPECT_HAS(recorded("kbudget 3\nkernels() >= 0\nend", fencing(1)), "kernels() >= 0\n\n#");
}

TEST(BudgetUpdate, LeavesOutWhatIsIgnored) {
  const auto job = [](int noise, int more = 0) {
    return fake::Job(1, [=](int) {
      fake::in_region("log", [&] { fake::times(noise, [] { fake::copy(); }); });
      fake::times(1 + more, [] { fake::copy(); });
    });
  };
  std::string text = recorded("", job(2));
  text.insert(text.find('\n') + 1, "ignore copies().in(\"log\")\n");
  EXPECT_TRUE(checked(text, job(7)).holds());
  EXPECT_FALSE(checked(text, job(2, 1)).holds());
  text = recorded(text, job(3));
  EXPECT_LACKS(text, "in \"log\":");
  EXPECT_TRUE(checked(text, job(0)).holds());
}

TEST(BudgetUpdate, KeepsRecordsWithDifferentTagsApart) {
  const std::vector<detail::Tags> tags = {{}, {{"a", "1"}}, {{"a", "2"}}, {{"b", "x y"}}, {{"a", "1"}, {"b", "x y"}}};
  std::vector<int> order = {0, 1, 2, 3, 4};
  do {
    std::string text;
    for (const int i : order) text = recorded(text, fencing(i), tags[i]);
    for (const int i : order) {
      ASSERT_TRUE(checked(text, fencing(i), tags[i]).holds()) << text;
      ASSERT_FALSE(checked(text, fencing(i + 1), tags[i]).holds()) << text;
      ASSERT_EQ(recorded(text, fencing(i), tags[i]), text);
    }
  } while (std::next_permutation(order.begin(), order.begin() + 4));
}

TEST(BudgetUpdate, NamesBothLabelsWhenOneReplacesAnother) {
  const auto job = [](const std::string& label) { return fake::Job(1, [=](int) { fake::kernel(label); }); };
  const std::string text = recorded("", job(fake::awkward_label()));
  EXPECT_TRUE(checked(text, job(fake::awkward_label())).holds());
  EXPECT_HAS(describe(checked(text, job("fresh"))), "\\377\\376<&>|`# ]]> ");
  EXPECT_HAS(describe(checked(text, job("fresh"))), "kernel \"fresh\"");
}

TEST(BudgetUpdate, DoesNotGrowWithEachUpdateOfUnlikeRanks) {
  const auto job = [](int shift) {
    return fake::Job(32, [=](int rank) { fake::times((rank + shift) % 13, [] { fake::copy(); }); });
  };
  EXPECT_EQ(recorded(recorded(recorded("", job(0)), job(1)), job(2)), recorded("", job(2)));
}

TEST(BudgetUpdate, RefusesARunThatLacksAPop) {
  const fake::Job job(1, [](int) { fake::times(1000, [] { fake::push("step"); }); });
  EXPECT_ERROR(recorded("", job), "popRegion");
}

TEST(BudgetUpdate, MakesAnyRunPassAndAnyStrayEventOrUnbalancedRegionFail) {
  const std::vector<std::function<void()>> strays = {[] { fake::copy("a"); },
                                                     [] { fake::copy("a", "Scalar"); },
                                                     [] { fake::copy("a", "b", 0, "Host", "Cuda"); },
                                                     [] { fake::fence("a"); },
                                                     [] { fake::fence("a", 1); },
                                                     [] { fake::kernel("a"); },
                                                     [] { fake::mark("ma"); },
                                                     [] { fake::mpi_call("MPI_Send"); },
                                                     [] { fake::allocate("a", 64, "stray"); },
                                                     [] { fake::push("a"); },
                                                     fake::pop};
  std::string text;
  for (unsigned seed = 0; seed < 132; ++seed) {
    const auto job = [&](const std::function<void()>& stray) {
      return fake::Job(3, [&](int rank) {
        std::mt19937 random((seed * 2) + (rank == 1 && seed % 3 != 0 ? 1 : 0));
        for (unsigned part = 0; part < 6; ++part) {
          fake::in_region("step", [&] {
            fake::random_work(random, 5);
            if (rank == static_cast<int>(seed % 3) && part == seed % 5) stray();
          });
        }
      });
    };
    text = recorded(text, job([] {}), {}, detail::RecordOptions{seed % 2 == 0 ? "" : "step", seed % 4 < 2});
    ASSERT_TRUE(checked(text, job([] {})).holds()) << text;
    ASSERT_EQ(recorded(text, job([] {})), text);
    ASSERT_FALSE(checked(text, job(strays[seed % strays.size()])).holds()) << seed << '\n' << text;
  }
}

TEST(BudgetFile, StandsForABudgetAndIsRecordedOnRequest) {
  const Folder folder;
  const Budget file = budget_file(folder / "cg.budget", {{"Case", "small"}});
  EXPECT_HAS(miss(check(fencing(1).counts(0), file)), "no such budget file");
  setenv("KBUDGET_UPDATE", "1", 1);
  EXPECT_HAS(miss(check(Counts(), file)), "nothing was measured");
  EXPECT_FALSE(detail::file_exists(folder / "cg.budget"));
  EXPECT_HOLDS(fencing(1).counts(0), file);
  unsetenv("KBUDGET_UPDATE");
  EXPECT_HAS(folder.read("cg.budget"), "ranks=1 case=small]");
  EXPECT_HOLDS(fencing(1).counts(0), file, copies() == 0);
  EXPECT_HAS(miss(check(fencing(2).counts(0), file)), "global fence \"f\"  1 -> 2");
  EXPECT_ERROR(budget_file("x", {{"ranks", "2"}}), "own key");
}

TEST(BudgetFile, KeepsTestsThatShareItApartOrRefuses) {
  const Folder folder;
  const Budget file = budget_file(folder / "b");
  const auto check_as = [&](const std::string& test, int fences) {
    detail::set_current_test(test);
    Verdict verdict = check(fencing(fences).counts(0), file);
    detail::set_current_test("");
    return verdict;
  };
  setenv("KBUDGET_UPDATE", "1", 1);
  EXPECT_TRUE(holds(check_as("A.one", 1)));
  EXPECT_TRUE(holds(check_as("A.two", 2)));
  EXPECT_HAS(miss(check_as("A.two", 3)), "a file or a tag of its own");
  unsetenv("KBUDGET_UPDATE");
  EXPECT_TRUE(holds(check_as("A.one", 1)));
  EXPECT_TRUE(holds(check_as("A.two", 2)));
  EXPECT_FALSE(check_as("A.one", 2));
  EXPECT_HAS(miss(check_as("A.three", 1)), "no record");
}

TEST(BudgetFile, NeedsARuleForEachRankAndARegionOnAny) {
  const fake::Job job(2, [](int rank) { fake::times(1 - rank, [] { fake::in_region("io", [] { fake::copy(); }); }); });
  EXPECT_ERROR(checked("kbudget 2\n[rank=0]\ncopies() == 1", job),
               "no rule for [backend=Serial kokkos=4.5 ranks=2 rank=1]");
  for (const std::string rule : {"copies().in(\"io\") == ", "copies().per(\"io\") == "}) {
    std::string text = "kbudget 2\n" + rule;
    text += "0\n[rank=0]\noverride " + rule;
    EXPECT_TRUE(checked(text + "1", job).holds());
    EXPECT_FALSE(checked(text + "2", job).holds());
  }
}
