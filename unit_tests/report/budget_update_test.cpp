#include "report/budget_update.hpp"

#include "kbudget/budget_file.hpp"
#include "report/budget_document.hpp"
#include "report/files.hpp"
#include "support/expectations.hpp"
#include "support/fake.hpp"
#include "support/folder.hpp"

using namespace kbudget;

namespace {

std::string updated(const std::string& text, const fake::Job& job, const detail::Tags& tags = {}) {
  return detail::updated_budget(text, "b", job, tags);
}

detail::Judgement judged(const std::string& text, const fake::Job& job, const detail::Tags& tags = {}) {
  return detail::judge(job, detail::BudgetDocument::parse(text, "b").rules(detail::Configuration::of(job, tags)));
}

fake::Job fencing(int count, int ranks = 1) {
  return {ranks, [=](int) { fake::in_region("r", [&] { fake::times(count, [] { fake::fence(); }); }); }};
}

}  // namespace

TEST(BudgetUpdate, RecordsTotalsAndRowsAndFoldsRanks) {
  const fake::Job job(3, [](int rank) {
    fake::in_region(
        "r", [&] { fake::kernel("main::{lambda(int)#1}"), fake::times(rank == 1 ? 2 : 0, [] { fake::copy(); }); });
  });
  EXPECT_EQ(updated("kbudget 1\n", job), R"(kbudget 1

[backend=Serial kokkos=4.5 ranks=3]
copies().cross_space() == 0
fills() == 0
fences() == 0
fences().user() == 0
kernels() == 1
kernels().user() == 1
allocations().except(allocations().implied().matching("[Ss]cratch")) == 0
regions() == 1
marks() == 0
mpi_calls() == 0
regions().named("r").at() == 1
kernels().user().like("<type>").at("r") == 1

[backend=Serial kokkos=4.5 ranks=3 rank=0,2]
copies() == 0

[backend=Serial kokkos=4.5 ranks=3 rank=1]
copies() == 2
copies().same_space().views("a", "b").at("r") == 2
)");
}

TEST(BudgetUpdate, ChangesOnlyNumbersAndRecordedRows) {
  const std::string start =
      "kbudget 1\r\n# why\r\nfences().in(\"r\") <= 1_0  # roomy\r\n\r\n[ranks=9]\r\nfences() == 99\r\n";
  const std::string three = updated(start, fencing(3));
  std::string four = three;
  for (std::size_t at = 0; (at = four.find("== 3", at)) != std::string::npos;) four[at + 3] = '4';
  EXPECT_EQ(three.substr(0, start.size()), start);
  EXPECT_EQ(updated(three, fencing(3)), three);
  EXPECT_EQ(updated(three, fencing(4)), four);
  EXPECT_EQ(updated(three, fencing(0)), updated(start, fencing(0)));
  EXPECT_EQ(line_count(three), std::count(three.begin(), three.end(), '\r'));
}

TEST(BudgetUpdate, RaisesATopRuleInPlaceUnlessOtherRunsShareIt) {
  EXPECT_HAS(updated("kbudget 1\nfences().in(\"r\") <= 2 # why", fencing(3)), "fences().in(\"r\") <= 3 # why\n");
  const std::string shared =
      updated(updated("kbudget 1\nfences().in(\"r\") <= 2\nfences().in(\"r\") >= 1\n", fencing(2, 2)), fencing(3));
  EXPECT_HAS(shared, "kbudget 1\nfences().in(\"r\") <= 2\n");
  EXPECT_HAS(shared, "ranks=1]\nfences().in(\"r\") <= 3\nfences().in(\"r\") >= 1\n");
}

TEST(BudgetUpdate, KeepsRecordsWithDifferentTagsApart) {
  const std::vector<detail::Tags> tags = {{}, {{"a", "1"}}, {{"a", "2"}}, {{"b", "x y"}}, {{"a", "1"}, {"b", "x y"}}};
  std::vector<int> order = {0, 1, 2, 3, 4};
  do {
    std::string text = "kbudget 1\n";
    for (const int i : order) text = updated(text, fencing(i), tags[i]);
    for (const int i : order) {
      ASSERT_TRUE(judged(text, fencing(i), tags[i]).holds()) << text;
      ASSERT_FALSE(judged(text, fencing(i + 1), tags[i]).holds()) << text;
      ASSERT_EQ(updated(text, fencing(i), tags[i]), text);
    }
  } while (std::next_permutation(order.begin(), order.begin() + 4));
}

TEST(BudgetUpdate, RefusesWhatNoNumberMends) {
  EXPECT_ERROR(updated("kbudget 1\nfences().in(\"gone\") == 0", fencing(1)), "never entered");
  const fake::Job uneven(1, [](int) { fake::in_region("r", [] {}), fake::in_region("r", [] { fake::fence(); }); });
  EXPECT_ERROR(updated("kbudget 1\nfences().per(\"r\") == 5", uneven), "change them by hand");
}

TEST(BudgetUpdate, LetsTheRecordSayWhatIsNewAndWhatIsGone) {
  const auto job = [](const std::string& label) {
    return fake::Job(1, [=](int) { fake::in_region("r", [&] { fake::fence("kept"), fake::fence(label); }); });
  };
  const std::string record = updated("kbudget 1\n", job(fake::awkward_label()));
  EXPECT_TRUE(judged(record, job(fake::awkward_label())).holds());
  EXPECT_HAS(judged(record, job("renamed")).text(), "\\377\\376<&>|`# ]]> ");
  const fake::Job more(1, [](int) {
    fake::in_region("r", [] { fake::fence("kept"), fake::fence(fake::awkward_label()), fake::fence("added"); });
  });
  EXPECT_HAS(judged(record, more).text(), "fences() == 2: counted 3 (+1)\n  +1  r  new: global fence \"added\"\nb:");
}

TEST(BudgetUpdate, NamesBothLabelsWhenOneReplacesAnother) {
  const auto job = [](const char* label) { return fake::Job(1, [=](int) { fake::fence(label); }); };
  const std::string text = judged(updated("kbudget 1\n", job("old")), job("fresh")).text();
  EXPECT_HAS(text, "named(\"old\").at() == 1: counted 0");
  EXPECT_HAS(text, "new: global fence \"fresh\"");
}

TEST(BudgetUpdate, MakesAnyRunPassAndAnyNewEventFail) {
  std::string text = "kbudget 1\n";
  for (unsigned seed = 0; seed < 25; ++seed) {
    const auto job = [&](const std::function<void()>& more) {
      return fake::Job(3, [&](int rank) {
        std::mt19937 random((seed * 2) + (rank == 1 && seed % 3 != 0 ? 1 : 0));
        fake::random_work(random, 25);
        if (rank == 2) more();
      });
    };
    text = updated(text, job([] {}));
    ASSERT_TRUE(judged(text, job([] {})).holds()) << text;
    ASSERT_EQ(updated(text, job([] {})), text);
    std::mt19937 random(seed);
    ASSERT_FALSE(judged(text, job([&] { fake::random_work(random, 5); })).holds()) << text;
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
  EXPECT_HOLDS(fencing(1).counts(0), file, kernels() == 0);
  EXPECT_HAS(miss(check(fencing(2).counts(0), file)), "cg.budget:7: fences() == 1: counted 2 (+1)");
  EXPECT_ERROR(budget_file("x", {{"ranks", "2"}}), "own key");
}

TEST(BudgetUpdate, NeverWeakensASectionForAnotherConfiguration) {
  const std::string shared = "kbudget 1\n[backend=Serial,Cuda]\nfences() == 1\n";
  EXPECT_HAS(updated(shared, fencing(2)), "[backend=Serial,Cuda]\nfences() == 2\n");
  EXPECT_ERROR(updated(updated(shared, fencing(1)), fencing(7, 2)), "other configurations share them");
  EXPECT_ERROR(updated(shared, fake::Job(2, [](int rank) { fake::times(rank, [] { fake::fence(); }); })), "by hand");
  const std::string tagged = updated("kbudget 1\n[gpu_aware=no]\nfences() == 1\n", fencing(2));
  EXPECT_TRUE(judged(tagged, fencing(1), {{"gpu_aware", "no"}}).holds()) << tagged;
}

TEST(BudgetUpdate, RemovesNoRuleThatItDidNotRecord) {
  EXPECT_ERROR(updated("kbudget 1\ncopies().at(\"typo\") == 0", fencing(1)), "never entered");
  EXPECT_HAS(updated("kbudget 1\n[backend=Serial]\ncopies().named(\"a\").at(\"r\") == 1", fencing(1)),
             "at(\"r\") == 0");
}

TEST(BudgetFile, NeedsARuleForEachRankAndARegionOnAny) {
  const fake::Job job(2, [](int rank) { fake::times(1 - rank, [] { fake::in_region("io", [] { fake::copy(); }); }); });
  EXPECT_ERROR(judged("kbudget 1\n[rank=0]\ncopies() == 1", job),
               "no rule for [backend=Serial kokkos=4.5 ranks=2 rank=1]");
  for (const std::string rule : {"copies().in(\"io\") == ", "copies().per(\"io\") == "}) {
    std::string text = "kbudget 1\n" + rule;
    text += "0\n[rank=0]\n" + rule;
    EXPECT_TRUE(judged(text + "1", job).holds());
    EXPECT_FALSE(judged(text + "2", job).holds());
  }
}
