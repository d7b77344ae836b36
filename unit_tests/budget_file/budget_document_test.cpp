#include "budget_file/budget_document.hpp"

#include "query/selector_parser.hpp"
#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

namespace {

std::string rules_of(const std::string& text,
                     const detail::Configuration& run = {"Cuda", "4.5.1", 4, {{"gpu_aware", "no"}}}) {
  std::string out;
  for (const detail::Rule& rule : detail::BudgetDocument::parse(text, "cg.budget").rules(run)) {
    out += rule.text() + " @" + rule.ranks.value_or(detail::NumberSet()).list() + "\n";
  }
  return out;
}

Selector random_selector(std::mt19937& random, int depth = 0) {  // NOLINT(misc-no-recursion)
  Selector selector =
      std::vector<Selector>{copies(),  fills(), fences(),           kernels(),   allocations(),
                            regions(), marks(), mirror_transfers(), mpi_calls(), peak_bytes()}[random() % 10];
  for (int tries = 0; tries < 8; ++tries) {
    const std::string text = fake::random_bytes(random);
    const Selector& s = selector;
    const std::vector<std::function<Selector()>> filters = {
        [&] { return s.named(text); },    [&] { return s.containing(text); },
        [&] { return s.matching(text); }, [&] { return s.like(text); },
        [&] { return s.in(text); },       [&] { return s.at(text, "x"); },
        [&] { return s.at(); },           [&] { return s.views(text, "y"); },
        [&] { return s.same_space(); },   [&] { return s.cross_space(); },
        [&] { return s.from("Cuda"); },   [&] { return s.to("Host"); },
        [&] { return s.global(); },       [&] { return s.instance(); },
        [&] { return s.user(); },         [&] { return s.implied(); },
        [&] { return s.on("hip"); },      [&] { return s.on("Cuda", 2); },
        [&] { return s.needless(); },     [&] { return s.unfenced(); },
        [&] { return s.bytes(); },        [&] { return s.per(text); },
        [&] { return s.skip(3); },        [&] { return depth < 2 ? s.except(random_selector(random, depth + 1)) : s; },
        [&] { return mpi::sum(s); },      [&] { return mpi::spread(s); }};
    try {
      selector = filters[random() % filters.size()]();
    } catch (const Error&) {
      continue;  // That filter does not apply here.
    }
  }
  return selector;
}

}  // namespace

TEST(BudgetDocument, ReadsBackAnyBudgetThatIsPrinted) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 1000; ++trial) {
    const Selector selector = random_selector(random);
    const auto limit = static_cast<std::int64_t>(random()) - 1000;
    const Budget budget = std::vector<Budget>{selector == limit, selector <= -limit, selector >= 0}[random() % 3];
    EXPECT_EQ(rules_of("kbudget 2\n" + budget.text()), budget.text() + " @0-3\n");
  }
}

TEST(BudgetDocument, ReadsFilesAsPeopleTypeThem) {
  const std::string clean =
      rules_of("kbudget 2\ncopies().bytes() <= 65536\n[backend=Cuda ranks>1]\nfences().named(\"#\") == 1000\n");
  for (const char* typed : {"\xEF\xBB\xBFkbudget 2\r\n\r\ncopies().bytes() <= 64 KiB\r\n[backend=Cuda "
                            "ranks>1]\r\nfences().named(\"#\") == 1_000\r\n",
                            "# title\n\tkbudget\t2 # v\n copies() . bytes()<=64KiB, // c\n[ BACKEND = cuda , Ranks > 1 "
                            "]\nfences().named(\"#\") == 1'000;",
                            "kbudget 2\rkbudget::copies()\r  .bytes() <= 65536;\r[backend==CUDA,HIP; "
                            "ranks>=2]\rfences().named(R\"(#)\") == 1000"}) {
    EXPECT_EQ(rules_of(typed), clean);
  }
}

TEST(BudgetDocument, NamesLineColumnAndCure) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"fenses() == 1", "cg.budget:2:1: unknown selector \"fenses\"; did you mean \"fences\"?"},
      {"fences().usr() == 1", "2:10: unknown filter \"usr\"; did you mean \"user\"?"},
      {"fences() < 1", "2:10: expected ==, <= or >="},
      {"fences() = 1", "expected ==, <= or >="},
      {"fences == 1", "2:8: expected \"(\""},
      {"fences() ==", "the text ends"},
      {"fences() == 1.5", "2:13: write a whole number"},
      {"fences() == 1,000", "write a whole number"},
      {"fences() == 1 000", "write a whole number"},
      {"fences() == 010", "octal"},
      {"fences() == 99999999999999999999", "63 bits"},
      {"fences() == 1 KiB", "needs a selector of sizes"},
      {"fences() == 1 copies() == 2", "unexpected \"copies\""},
      {"copies().bytes() <= 1 KB", "the units are B, KiB"},
      {"copies().bytes() <= 9000000000 TiB", "63 bits"},
      {"copies().global() == 1", "2:10: .global() does not apply"},
      {"copies().named('a') == 1", "straight double quotes"},
      {"copies().named(\"a) == 1", "no closing double quote"},
      {"copies().named() == 1", "takes one text"},
      {R"(copies().matching("\d") == 1)", "unknown escape"},
      {"copies().to(\"cuda\") == 1", "did you mean \"Cuda\"?"},
      {"fences().on(\"Open MP\") == 1", "did you mean \"OpenMP\"?"},
      {"[backend=Cdua]", "2:10: unknown backend"},
      {"[bakend=Cuda]", "did you mean \"backend\"?"},
      {"[ranks=two]", "takes a number"},
      {"[ranks=2\nfences() == 1", "expected \"]\""},
      {"[]", "expected a condition"},
      {"[rank=0]\nmpi::sum(fences()) == 1", "about all ranks"},
      {"copies().matching(\"" + std::string(2000, 'a') + "\") == 0", "1000"},
  };
  for (const auto& test : cases) EXPECT_ERROR(rules_of("kbudget 2\n" + test.first), test.second);
  EXPECT_ERROR(rules_of("fences() == 1"), "1:1: a budget file starts with its version; write the line \"kbudget 2\"");
  EXPECT_ERROR(rules_of(""), "starts with its version");
  EXPECT_ERROR(rules_of("kbudget 4\nnew syntax"), "format 4 is newer");
  EXPECT_ERROR(rules_of("\xFF\xFEk"), "UTF-16");
  std::string nested;
  for (int i = 0; i < 100'000; ++i) nested += "copies().except(";
  EXPECT_ERROR(detail::parse_query(nested, "--select"), "nest at most 16 deep");
}

TEST(BudgetDocument, AppliesASectionWhenAllItsConditionsHold) {
  const auto applies = [](const std::string& header) {
    return line_count(rules_of("kbudget 2\ncopies() == 0\n[" + header + "]\nfences() == 0")) == 2;
  };
  for (const char* header :
       {"kokkos=4.5", "kokkos=4", "kokkos>=4.5", "kokkos<4.10", "kokkos!=4.6", "ranks=2,4", "ranks<=4", "ranks=1-8",
        "gpu_aware=no", "GPU_AWARE!=yes", "other!=x", "backend!=HIP", "rank>2"}) {
    EXPECT_TRUE(applies(header)) << header;
  }
  for (const char* header : {"kokkos=4.50", "kokkos>4.5", "kokkos<4.5", "ranks<4", "ranks!=4", "ranks>4",
                             "gpu_aware=yes", "other=x", "backend=Cuda ranks=1", "rank=4"}) {
    EXPECT_FALSE(applies(header)) << header;
  }
}

TEST(BudgetDocument, OverridesRulesWithTheSameSelector) {
  EXPECT_EQ(rules_of("kbudget 2\nfences().user().global() <= 4\ncopies() == 1\n[rank=1-2]\noverride "
                     "fences().global().user() <= 6"),
            "fences().user().global() <= 4 @0,3\ncopies() == 1 @0-3\nfences().global().user() <= 6 @1-2\n");
  EXPECT_ERROR(rules_of("kbudget 2\n[ranks=4]\noverride fences() == 1\n[backend=Cuda]\noverride fences() == 2"),
               "cg.budget:5: fences() == 2 disagrees with fences() == 1 at cg.budget:3");
  EXPECT_EQ(
      line_count(rules_of("kbudget 2\n[ranks=4]\noverride fences() == 1\n[backend=Cuda]\noverride fences() == 1")), 2);
  EXPECT_ERROR(rules_of("kbudget 2\n[ranks=1]\nfences() == 1"),
               "no rule for [backend=Cuda kokkos=4.5 ranks=4 gpu_aware=no]");
}

TEST(BudgetDocument, RefusesASectionThatCanNeverApply) {
  for (const std::string header :
       {"kokkos>=40000", "kokkos=40501", "kokkos<4", "kokkos>5 kokkos<4.5", "backend=Serial backend=OpenMP",
        "backend=Cuda backend!=cuda", "ranks=0", "ranks>4 ranks<5", "ranks=2 rank=2", "a=1 a=2", "n>3 n<2"}) {
    EXPECT_ERROR(rules_of("kbudget 2\ncopies() == 0\n[" + header + "]"), "cg.budget:3:1: this section can never apply");
  }
  for (const std::string header : {"kokkos>4.5 kokkos<4.7", "kokkos>12", "kokkos<4.1", "a!=1 a!=2", "n>3 n<5", "n<1",
                                   "ranks>9 rank=9", "backend=NextSilicon"}) {
    EXPECT_HAS(rules_of("kbudget 2\ncopies() == 0\n[" + header + "]"), "copies() == 0");
  }
}

TEST(BudgetDocument, NeedsAVisitOnTheRanksThatASectionNames) {
  const fake::Job job(2, [](int rank) { fake::times(rank, [] { fake::in_region("step", [] { fake::kernel(); }); }); });
  const auto document =
      detail::BudgetDocument::parse("kbudget 2\nfences() == 0\n[rank=0]\nkernels().per(\"step\") == 99", "b");
  EXPECT_HAS(describe(judge(job, document.rules(detail::Configuration::of(job, {})))), "\"step\" was never entered");
}
