// Memory and time as events, labels, threads and ranks grow.

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstdlib>

#include "page/page_html.hpp"
#include "reports/process_report.hpp"
#include "support/fake.hpp"
#include "support/folder.hpp"
#include "util/files.hpp"

using namespace kbudget;

namespace {

double heap_mib() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

void enter_regions(std::int64_t events, std::int64_t distinct) {
  std::string label(80, 'x');
  for (std::int64_t i = 0; i < events; ++i) {
    fake::push(label.replace(0, 8, std::to_string(10'000'000 + (i % distinct)))), fake::pop();
  }
}

void memory_and_query(benchmark::State& state) {
  const double before = heap_mib();
  detail::Recorder recorder;
  recorder.start();
  enter_regions(state.range(0), 1000);
  state.counters["heap_MiB"] = heap_mib() - before;
  const Counts counts = fake::counts_of(recorder);
  const bool reads_counter = state.range(1) != 0;
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize((reads_counter ? fake::counts_of(recorder) : counts)[regions().containing("77")]);
  }
}

void distinct_labels(benchmark::State& state) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(fake::record([&] { enter_regions(state.range(0), state.range(0)); }, {})[regions()]);
  }
}

void nested_regions(benchmark::State& state) {
  const auto nest = [depth = static_cast<int>(state.range(0))] {
    fake::times(depth, [] { fake::push("r"); }), fake::times(depth, fake::pop);
  };
  while (state.KeepRunning()) benchmark::DoNotOptimize(fake::record(nest, {})[regions()]);
}

void events_on_threads(benchmark::State& state) {
  static detail::Recorder recorder;
  if (state.thread_index() == 0) recorder.start();
  const std::string label = "label";
  const auto instance = static_cast<std::uint32_t>(state.range(0) == 0 ? 1 : state.thread_index() + 1);
  while (state.KeepRunning()) {
    fake::push(label), fake::kernel(label, instance), fake::fence(label, instance), fake::pop();
  }
  if (state.thread_index() == 0) recorder.stop();
}

// Ten rows for each region.
void made_up_rank(int regions) {
  for (int region = 0; region < regions; ++region) {
    fake::in_region("physics::stage" + std::to_string(region), [] {
      for (const std::string name : {"density", "momentum", "energy"}) {
        fake::kernel("update " + name), fake::copy(name + "_mirror", name), fake::fence("wait for " + name);
      }
    });
  }
}

// Runs the command in the folder, and returns its exit code.
int run_command(const Folder& folder, const std::string& arguments) {
  const std::string line = "cd " + folder.path() + " && " KBUDGET_COMMAND " " + arguments + " >/dev/null 2>&1";
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void check_reports(benchmark::State& state) {
  const Folder folder;
  const Counts counts = fake::record([] { made_up_rank(20); }, {});
  // Ranks are unlike if they copy other numbers of bytes.
  const auto table_of = [&](std::int64_t rank) {
    detail::Table table = counts.table();
    table.totals(2).bytes += state.range(1) == 0 ? 0 : rank;
    return table;
  };
  const auto write_ranks = [&](std::int64_t ranks) {
    for (std::int64_t rank = 0; rank < ranks; ++rank) {
      folder.write("rank" + std::to_string(rank) + ".json",
                   detail::write_report({"job", rank, ranks, 0, true}, table_of(rank)));
    }
  };
  write_ranks(1);
  if (run_command(folder, "check b --reports . --update") != 0) {
    state.SkipWithError("recording failed");
  }
  write_ranks(state.range(0));
  while (state.KeepRunning()) {
    if (run_command(folder, "check b --reports .") != 0) state.SkipWithError("the check failed");
  }
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  state.counters["peak_MiB"] = static_cast<double>(children.ru_maxrss) / 1024;
  state.counters["rows"] = static_cast<double>(counts.table().rows().size());
}

void write_job(const Folder& folder, const std::string& name, const Counts& counts) {
  detail::make_folder(folder / name);
  folder.write(name + "/rank0.json", detail::write_report({"job", 0, 1, 0, true}, counts.table()));
}

// Reports the seconds of a command as a counter.
void time_command(benchmark::State& state, const Folder& folder, const std::string& name, const std::string& arguments,
                  int exit_code) {
  const std::int64_t start_ns = detail::clock_ns();
  if (run_command(folder, arguments) != exit_code) state.SkipWithError(name + " had another exit code");
  state.counters[name + "_s"] = static_cast<double>(detail::clock_ns() - start_ns) / 1e9;
}

void commands_on_regions(benchmark::State& state) {
  const Folder folder;
  for (const std::string name : {"old", "new"}) {
    write_job(folder, name,
              fake::record(
                  [&] {
                    for (std::int64_t i = 0; i < state.range(0); ++i)
                      fake::in_region(name + " region " + std::to_string(i), [] { fake::kernel(); });
                  },
                  {}));
  }
  while (state.KeepRunning()) {
    time_command(state, folder, "record", "check b --update --reports old", 0);
    time_command(state, folder, "check", "check b --reports old", 0);
    time_command(state, folder, "renamed_check", "check b --reports new", 1);
    time_command(state, folder, "renamed_diff", "diff old new", 1);
    time_command(state, folder, "renamed_update", "check b --update --reports new", 0);
  }
}

void commands_on_suite(benchmark::State& state) {
  const Folder folder;
  const Counts counts = fake::record([] { made_up_rank(3); }, {});
  for (std::int64_t test = 0; test < state.range(0); ++test) {
    const std::string name = std::to_string(test);
    folder.write("rank0-" + name + ".json",
                 detail::write_report({"job", 0, 1, 0, true, "test " + name}, counts.table()));
  }
  while (state.KeepRunning()) {
    time_command(state, folder, "record", "check b --suite --update --reports .", 0);
    time_command(state, folder, "check", "check b --reports .", 0);
  }
}

void add_counts(benchmark::State& state) {
  while (state.KeepRunning()) {
    Counts total = fake::record([] {});
    for (std::int64_t i = 0; i < state.range(0); ++i) {
      total += fake::record([&] { fake::in_region("step " + std::to_string(i), [] { fake::kernel(); }); }, {});
    }
    benchmark::DoNotOptimize(total[kernels()]);
  }
}

void unlike_steps(benchmark::State& state) {
  const auto work = [&] {
    for (std::int64_t step = 0; step < state.range(0); ++step) {
      fake::in_region("step", [&] { made_up_rank(1), fake::copy("a", "b", step); });
    }
  };
  while (state.KeepRunning()) {
    if (!check(fake::record(work, {}), copies().bytes().per("step") <= state.range(0) + 24))
      state.SkipWithError("it was refused");
  }
}

// 10,000 rows with long labels, in 1,000 regions. Leaves the page for `scripts/check-page` to open.
void write_page(benchmark::State& state) {
  const auto rank_with = [](int visits) {
    return fake::record([&] {
      for (int region = 0; region < 1000 * visits; ++region) {
        fake::in_region("physics::solver::" + std::string(40, 'r') + std::to_string(region % 1000), [] {
          for (const char letter : {'a', 'b', 'c'}) {
            const std::string name(50, letter);
            fake::kernel("update " + name), fake::copy(name + "_mirror", name, 64, "Host", "Cuda"), fake::fence(name);
          }
        });
      }
    });
  };
  const std::vector<Counts> ranks = {rank_with(5), rank_with(6), rank_with(9)};
  detail::Overview overview(std::nullopt);
  for (std::int64_t rank = 0; rank < state.range(0); ++rank) overview.add(rank, ranks[rank % 3].table());
  std::string html;
  while (state.KeepRunning()) {
    detail::Page page;
    page.add({}, &overview);
    html = page.html("scale", {}, true);
  }
  detail::write_file(KBUDGET_LARGE_PAGE, html);
  state.counters["page_MB"] = static_cast<double>(html.size()) / 1e6;
  state.counters["rows"] = static_cast<double>(overview.merged().rows().size());
}

}  // namespace

// A child's peak memory starts at its parent's, so this comes first.
BENCHMARK(check_reports)
    ->ArgNames({"ranks", "unlike"})
    ->ArgsProduct({{1000, 10'000}, {0, 1}})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(commands_on_regions)->Arg(10'000)->Arg(100'000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(commands_on_suite)->Arg(2000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(add_counts)->Arg(10'000)->Arg(100'000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(unlike_steps)->Arg(100'000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(write_page)->Arg(1000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(memory_and_query)
    ->ArgNames({"events", "with_counts"})
    ->ArgsProduct({{1'000'000, 10'000'000}, {0, 1}})
    ->Iterations(500)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(distinct_labels)->Arg(100'000)->Arg(1'000'000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(nested_regions)->Arg(10'000)->Arg(100'000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(events_on_threads)->ArgName("own_instance")->Arg(1)->Arg(0)->Threads(1)->Threads(2);

BENCHMARK_MAIN();
