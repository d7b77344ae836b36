#include "output/overview.hpp"

#include <sstream>

#include "output/report.hpp"
#include "support/expectations.hpp"
#include "support/fake.hpp"
#include "util/text.hpp"

using namespace kbudget;

TEST(Overview, PrintsTheTreeInclusiveAndExclusive) {
  std::ostringstream out;
  out << fake::record([] {
    fake::push("solve");
    fake::copy("x", "m", 2048, "Cuda");
    fake::times(2, [] { fake::in_region("step", [] { fake::kernel(), fake::copy("m", "x", 8, "Host", "Cuda"); }); });
  });
  EXPECT_EQ(out.str(),
            "region      visits  copies     in   out  fences  kernels  allocs\n"
            "(all)                    3  2 KiB  16 B       0        2       0\n"
            "  (self)                 0    0 B   0 B       0        0       0\n"
            "  solve          1       3  2 KiB  16 B       0        2       0\n"
            "    (self)               1  2 KiB   0 B       0        0       0\n"
            "    step         2       2    0 B  16 B       0        2       0\n"
            "note: region \"solve\" was left open\n");
}

TEST(Overview, MergesRanksAndKeepsARegionThatOnlyOneEntered) {
  const fake::Job job(4, [](int rank) {
    fake::kernel("k", fake::cuda + (3U << 17U) + 1);
    if (rank == 2) fake::in_region("io", [] { fake::times(5, [] { fake::fence("flush"); }); });
  });
  const std::string text = detail::report_on(job, {});
  EXPECT_HAS(text, "4 kernels ran on Cuda device 3");
  EXPECT_HAS(text, "in io, 0-5 a rank, most on 2");
  EXPECT_HAS(detail::join(detail::split(text, ' '), " "), "fences 5 0 5 2\n");
  EXPECT_HAS(detail::join(detail::split(text, ' '), " "), "io 0-1 0 0-5 0 0 2\n");
  EXPECT_LACKS(detail::report_on(job, {kernels()}), " io ");
  EXPECT_ERROR(detail::report_on(job, {kernels().in("oi")}), "never entered");
  EXPECT_ERROR(report(Counts()), "nothing was measured");
}

TEST(Overview, AddsExclusiveFiguresUpToInclusiveOnes) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    detail::RecorderOptions options = fake::untraced();
    options.timing = Timing::host;
    options.hardware_counters = {"ticks"};
    options.read_hardware_counters = [ticks = std::int64_t{0}](std::vector<std::int64_t>& values) mutable {
      values = {++ticks};
    };
    detail::Overview overview(std::nullopt);
    Counts all;
    for (int rank = 0; rank < 3; ++rank) {
      const Counts counts = fake::record([&] { fake::random_work(random, 100); }, options);
      overview.add(rank, counts.table());
      all += counts;
    }
    const auto outline = overview.outline(1000, 1000);
    for (const auto& [region, depth] : outline) {
      for (std::size_t figure = 0; figure <= detail::first_hardware_figure; ++figure) {
        std::int64_t sum = region->exclusive[figure].total();
        EXPECT_GE(sum, 0);
        for (const detail::RowIndex child : region->children) sum += overview.region(child).inclusive[figure].total();
        EXPECT_EQ(sum, region->inclusive[figure].total()) << "seed " << seed << ", figure " << figure;
      }
      EXPECT_EQ(region->exclusive[detail::fences_figure].total(),
                all[fences().at(overview.merged().path(region->row))]);
    }
    EXPECT_EQ(outline[0].first->inclusive[detail::bytes_out_figure].total(), all[copies().cross_space().bytes()]);
  }
}

TEST(Overview, StaysReadableForAMillionEventsAndLongLabels) {
  std::vector<std::string> labels(500);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    labels[i] = std::to_string(i) + std::string(i % 5 == 0 ? 500 : 9, 'x');
  }
  detail::RecorderOptions options;
  options.timing = Timing::host;
  const Counts counts = fake::record(
      [&] {
        for (int i = 0; i < 250'000; ++i) {
          const std::string& label = labels[i % 500];
          fake::push(label), fake::kernel(label), fake::copy(label, label, 1 << 20, "Cuda"), fake::mark(labels[i % 2]),
              fake::pop();
        }
      },
      options);
  const std::string text = report(counts);
  for (const std::string& line : detail::split(text, '\n')) EXPECT_LE(detail::width(line), 100U) << line;
  EXPECT_LT(line_count(text.substr(0, text.find("\n\n"))), 24);
  EXPECT_LT(line_count(text), 80);
  EXPECT_HAS(text, "(490 regions not listed)");
  EXPECT_HAS(text, " a second");
  EXPECT_HAS(text, "host time with no fence added");
}
