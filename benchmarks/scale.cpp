// Memory and time as events, labels, threads and ranks grow.

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <sys/resource.h>

#include <cstdlib>

#include "report/process_report.hpp"
#include "support/fake.hpp"
#include "support/folder.hpp"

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

// 200 rows: 20 regions with 9 events each.
void made_up_rank() {
  for (int region = 0; region < 20; ++region) {
    fake::in_region("physics::stage" + std::to_string(region), [] {
      for (const std::string name : {"density", "momentum", "energy"}) {
        fake::kernel("update " + name), fake::copy(name + "_mirror", name), fake::fence("wait for " + name);
      }
    });
  }
}

void check_reports(benchmark::State& state) {
  const Folder folder;
  const Counts counts = fake::record(made_up_rank, {});
  const auto write_job = [&](std::int64_t ranks) {
    for (std::int64_t rank = 0; rank < ranks; ++rank) {
      folder.write("rank" + std::to_string(rank) + ".json",
                   detail::write_report({"job", rank, ranks, 0, true}, counts.table()));
    }
  };
  const std::string check = "cd " + folder.path() + " && " KBUDGET_COMMAND " check b --reports . >/dev/null";
  write_job(1);
  if (std::system((check + " --update && sed -i 's/ ranks=1//' b").c_str()) != 0) {
    state.SkipWithError("recording failed");
  }
  write_job(state.range(0));
  while (state.KeepRunning()) {
    if (std::system(check.c_str()) != 0) state.SkipWithError("the check failed");
  }
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  state.counters["peak_MiB"] = static_cast<double>(children.ru_maxrss) / 1024;
  state.counters["rows"] = static_cast<double>(counts.table().rows().size());
}

}  // namespace

// A child's peak memory starts at its parent's, so this comes first.
BENCHMARK(check_reports)->Arg(1000)->Arg(10'000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(memory_and_query)
    ->ArgNames({"events", "with_counts"})
    ->ArgsProduct({{1'000'000, 10'000'000}, {0, 1}})
    ->Iterations(500)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(distinct_labels)->Arg(100'000)->Arg(1'000'000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(nested_regions)->Arg(10'000)->Arg(100'000)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(events_on_threads)->ArgName("own_instance")->Arg(1)->Arg(0)->Threads(1)->Threads(2);

BENCHMARK_MAIN();
