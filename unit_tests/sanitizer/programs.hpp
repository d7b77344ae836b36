#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <string>
#include <utility>

#include "kbudget/gtest.hpp"
#include "kbudget/simulated_gpu.hpp"
#include "support/expectations.hpp"

// The parts that the programs in these tests are made of.
namespace programs {

using Gpu = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Gpu>;
using DeviceView = Kokkos::View<double*>;
using HostView = Kokkos::View<double*, Kokkos::HostSpace>;
using SharedView = Kokkos::View<double*, Kokkos::SharedSpace>;
using PinnedView = Kokkos::View<double*, Kokkos::SharedHostPinnedSpace>;
using Dual = Kokkos::DualView<double*>;
using Ints = Kokkos::View<int*>;
using Teams = Kokkos::TeamPolicy<>;
using Team = Teams::member_type;
template <class Value>
using Scratch = Kokkos::View<Value*, Gpu::scratch_memory_space, Kokkos::MemoryUnmanaged>;

constexpr int length = 100;

inline Gpu new_instance() { return Kokkos::Experimental::partition_space(Gpu(), 1, 1)[0]; }

template <class View>
auto half(const View& view, int which) {
  return Kokkos::subview(view, std::pair(which * length / 2, (which + 1) * length / 2));
}

template <class View>
void write_on_gpu(const View& view, const Gpu& instance = {}, const std::string& label = "write") {
  Kokkos::parallel_for(label, Range(instance, 0, view.extent_int(0)), KOKKOS_LAMBDA(int i) { view(i) = i + 1; });
}

template <class View>
void read_on_gpu(const View& view, const Gpu& instance = {}) {
  Kokkos::parallel_for(
      "read", Range(instance, 0, view.extent_int(0)), KOKKOS_LAMBDA(int i) {
        if (view(i) < 0) Kokkos::abort("negative");
      });
}

template <class View>
void write_on_host(const View& view) {
  for (int i = 0; i < view.extent_int(0); ++i) view(i) = 2 * i;
}

template <class View>
double sum_on_host(const View& view) {
  double sum = 0;
  for (int i = 0; i < view.extent_int(0); ++i) sum += view(i);
  EXPECT_GE(sum, 0);
  return sum;
}

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

template <class View>
View unwritten(const std::string& label, std::size_t size = length) {
  return View(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), size);
}

template <class Value>
Teams with_scratch(Teams teams, int size, int level = 0) {
  return teams.set_scratch_size(level, Kokkos::PerTeam(Scratch<Value>::shmem_size(size)));
}

/// Leaves no work behind for the next test.
template <class Work>
kbudget::Counts run(const Work& work) {
  Kokkos::fence();
  kbudget::Counts counts = kbudget::measure(work);
  Kokkos::fence();
  return counts;
}

template <class Work>
std::int64_t hazards_in(const Work& work) {
  return run(work)[kbudget::hazards()];
}

inline std::string hazard_text(const kbudget::Counts& counts) { return miss(check(counts, kbudget::hazards() == 0)); }

template <class Policy, class Body>
kbudget::Counts run_kernel(const Policy& policy, const Body& body) {
  return run([&] { Kokkos::parallel_for("kernel", policy, body); });
}

inline std::string at_line(const char* file, int line) {
  const std::string path = file;
  return path.substr(path.rfind('/') + 1) + ":" + std::to_string(line);
}

}  // namespace programs

/// Expects one hazard, which passes these filters.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXPECT_ONLY(counts, filters) \
  KBUDGET_EXPECT(counts, ::kbudget::hazards() == 1, ::kbudget::hazards() filters == 1)
// NOLINTEND(bugprone-macro-parentheses)
#define EXPECT_NONE(...) KBUDGET_EXPECT((__VA_ARGS__), ::kbudget::hazards() == 0)

/// Runs the statement, and keeps its place as messages give it.
#define AT(place, ...)                             \
  place = ::programs::at_line(__FILE__, __LINE__); \
  __VA_ARGS__
