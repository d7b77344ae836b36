#include "query/contradiction.hpp"

#include "support/expectations.hpp"
#include "support/fake.hpp"

using namespace kbudget;

TEST(Contradiction, IsFoundInSelectorsThatCanMatchNothing) {
  const Counts counts = fake::record([] { fake::in_region("a", [] {}), fake::in_region("b", [] {}); });
  for (const Selector& selector : {kernels().named("a").named("b"),
                                   copies().named("a").named("b").named("c"),
                                   copies().except(copies()),
                                   copies().views("a", "b").named("c"),
                                   kernels().named("a").containing("b"),
                                   kernels().named("a").matching("^b"),
                                   kernels().containing("abc").except(kernels().containing("b")),
                                   kernels().matching("a+").except(kernels().matching("a+")),
                                   copies().to("Host").to("Cuda"),
                                   copies().from("Host").to("Host").cross_space(),
                                   copies().from("Cuda").to("Host").same_space(),
                                   kernels().on("Cuda").on("Serial"),
                                   kernels().on("Cuda", 1).on("Cuda", 2),
                                   fences().at("a").at("b"),
                                   fences().at().in("a"),
                                   fences().in("a").except(fences().in("a")),
                                   fences().except(fences().user()).except(fences().implied()),
                                   fences().needless().except(fences().needless()),
                                   kernels().user().named("Kokkos::ViewFill-1D"),
                                   mpi_calls().named("MPI_Send").named("MPI_Recv"),
                                   mirror_transfers().except(copies()).except(fences())}) {
    EXPECT_HAS(miss(check(counts, selector == 0)), "can match nothing") << selector;
  }
  EXPECT_ERROR(counts[kernels().matching("\bsmooth\b")], "backspace");
}

TEST(Contradiction, IsNotFoundInOthers) {
  for (const Selector& selector :
       {copies().named("a").named("b"), copies().named("a").matching("b"), kernels().containing("a").containing("b"),
        kernels().matching("a").matching("b"), kernels().implied().like("<type>"), fences().on("Cuda").on("Serial"),
        fences().in("a").in("b"), fences().in("a").at("b", "a"), kernels().like("at 0x#").containing("0x7f"),
        allocations().except(allocations().implied().matching("[Ss]cratch")), fences().implied().containing("copy"),
        fences().user().containing("Kokkos::"), copies().to("Host").cross_space(), kernels().matching("\\bsmooth\\b"),
        fences().user().named("Kokkos::fence: Unnamed Global Fence"), copies().to_scalar().from("Cuda")}) {
    EXPECT_EQ(detail::find_contradiction(selector.query()), "") << selector;
  }
}

TEST(Contradiction, IsNeverFoundInASelectorThatCountsSomething) {
  std::mt19937 random(5);
  const Counts counts = fake::record([&] { fake::random_work(random, 400); });
  detail::Matcher matcher(counts.table());
  int counting = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const bool of_copies = random() % 2 == 0;
    const auto narrowed = [&](const Selector& it) {
      const std::string text(1, "abc"[random() % 3]);
      return std::vector<Selector>{it.named(text),
                                   it.containing(text),
                                   it.matching(text),
                                   it.in(text),
                                   it.at(text),
                                   of_copies ? it.from("Cuda") : it.on("Serial", 1),
                                   of_copies ? it.cross_space() : it.user(),
                                   of_copies ? it.views(text, "b") : it.needless()}[random() % 8];
    };
    const Selector all = of_copies ? copies() : fences();
    const Selector selector = narrowed(narrowed(all)).except(narrowed(narrowed(all)));
    if (matcher.cells(selector.query()).empty()) continue;
    ++counting;
    ASSERT_EQ(detail::find_contradiction(selector.query()), "") << selector;
  }
  EXPECT_GT(counting, 300);
}
