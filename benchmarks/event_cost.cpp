// The cost of events under one observer, named by the first argument. Under callgrind it dumps instruction counts, and
// otherwise Google Benchmark takes times. It is built with and without kbudget.

#include <benchmark/benchmark.h>
#include <valgrind/callgrind.h>

#include <Kokkos_Core.hpp>
#include <Tpetra_Details_KokkosCounter.hpp>
#include <functional>
#include <string>
#include <vector>

#include "laplacian.hpp"

#ifdef WITH_KBUDGET
#include <kbudget/kbudget.hpp>
#endif

namespace {

using Kokkos::Profiling::popRegion;
using Kokkos::Profiling::pushRegion;

struct Empty {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};

struct Work {
  std::string name;
  int warm_up;
  int repeats;
  std::function<void()> once;
};

struct Events {
  Events() {
    for (int i = 0; i < 1000; ++i) labels.push_back(std::string(76, 'x') + std::to_string(1000 + i));
  }

  void kernel(const std::string& label) const {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<>(exec, 0, 8), Empty());
  }

  void cg_iteration() const {
    pushRegion(names[0]);
    for (std::size_t i = 1; i < names.size(); ++i) {
      pushRegion(names[i]);
      if (i <= 4) kernel(names[i]), exec.fence();
      if (i > 4) Kokkos::deep_copy(a, b);
      popRegion();
    }
    popRegion();
  }

  Kokkos::DefaultExecutionSpace exec;
  Kokkos::View<double*> a{"a", 8};
  Kokkos::View<double*> b{"b", 8};
  std::vector<std::string> names{"cg::step", "cg::spmv", "cg::dot", "cg::axpy", "cg::update", "cg::halo", "cg::norm"};
  std::vector<std::string> labels;
  std::size_t next = 0;
};

// The callbacks that any counter needs, doing nothing.
void set_empty_callbacks() {
  namespace tools = Kokkos::Tools::Experimental;
  const auto nothing = [](auto... /*arguments*/) {};
  tools::set_begin_parallel_for_callback(nothing);
  tools::set_begin_parallel_reduce_callback(nothing);
  tools::set_begin_fence_callback(nothing);
  tools::set_begin_deep_copy_callback(nothing);
  tools::set_push_region_callback(nothing);
  tools::set_pop_region_callback(nothing);
}

void run(const Work& work) {
  if (RUNNING_ON_VALGRIND == 0) {
    benchmark::RegisterBenchmark(work.name, [&](benchmark::State& state) {
      while (state.KeepRunning()) work.once();
    })->MinTime(0.2);
    return;
  }
  for (int i = 0; i < work.warm_up; ++i) work.once();
  const std::string title = work.name + " " + std::to_string(work.repeats);
  CALLGRIND_ZERO_STATS;
  for (int i = 0; i < work.repeats; ++i) work.once();
  CALLGRIND_DUMP_STATS_AT(title.c_str());
}

void run_all(const std::string& observer) {
  Events events;
  Laplacian laplacian(MPI_COMM_WORLD, 256);
  laplacian.solve(1);
  if (observer == "floor") set_empty_callbacks();
  if (observer == "tpetra") {
    Tpetra::Details::DeepCopyCounter::start();
    Tpetra::Details::FenceCounter::start();
    Tpetra::Details::KokkosRegionCounter::start();
  }
#ifdef WITH_KBUDGET
  kbudget::Counter counter;
  if (observer == "library") counter.start();
#endif
  const std::vector<Work> works = {
      {"solve", 0, 1, [&] { laplacian.solve(400); }},
      {"cg_iteration", 100, 2000, [&] { events.cg_iteration(); }},
      {"region", 100, 10'000, [&] { pushRegion(events.names[0]), popRegion(); }},
      {"region_1000", 20'000, 10'000, [&] { pushRegion(events.labels[events.next++ % 1000]), popRegion(); }},
      {"instance_fence", 100, 10'000, [&] { events.exec.fence(); }},
      {"global_fence", 100, 10'000, [&] { Kokkos::fence(); }},
      {"copy", 100, 10'000, [&] { Kokkos::deep_copy(events.a, events.b); }},
      {"kernel", 100, 10'000, [&] { events.kernel(events.names[0]); }},
  };
  CALLGRIND_START_INSTRUMENTATION;
  for (const Work& work : works) run(work);
  CALLGRIND_STOP_INSTRUMENTATION;
  if (RUNNING_ON_VALGRIND == 0) benchmark::RunSpecifiedBenchmarks();
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  benchmark::Initialize(&argc, argv);
  const std::string observer = argc > 1 ? argv[1] : "none";
  if (observer == "floor") {
    Kokkos::Tools::Experimental::set_request_tool_settings_callback(
        [](auto /*count*/, auto* settings) { settings->requires_global_fencing = false; });
  }
  Kokkos::initialize();
  run_all(observer);
  Kokkos::finalize();
  MPI_Finalize();
}
