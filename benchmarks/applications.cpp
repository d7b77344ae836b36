// Small programs in plain Kokkos, to compare builds of one source. Usage: applications WORK [SCALE]
// Prints the CPU seconds of the work, the peak memory in MiB, and a checksum.

#include <sys/resource.h>

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace {

using Vector = Kokkos::View<double*>;
using Indices = Kokkos::View<int*>;

double sum_of(const Vector& values) {
  double total = 0;
  Kokkos::parallel_reduce("sum", values.size(), KOKKOS_LAMBDA(int i, double& sum) { sum += values(i); }, total);
  return total;
}

Vector ramp(const char* label, int size) {
  const Vector values(Kokkos::view_alloc(std::string(label), Kokkos::WithoutInitializing),
                      static_cast<std::size_t>(size));
  Kokkos::parallel_for("ramp", size, KOKKOS_LAMBDA(int i) { values(i) = i % 7; });
  return values;
}

double triad(int size, int steps) {
  const Vector a = ramp("a", size);
  const Vector b = ramp("b", size);
  const Vector c = ramp("c", size);
  for (int step = 1; step <= steps; ++step)
    Kokkos::parallel_for("triad", size, KOKKOS_LAMBDA(int i) { a(i) = b(i) + (step * c(i)); });
  return sum_of(a);
}

// Each row sums 8 entries from all over a vector.
double gather() {
  constexpr int rows = 1 << 20;
  constexpr int per_row = 8;
  const Indices columns("columns", std::size_t{rows} * per_row);
  const Vector x = ramp("x", rows);
  const Vector y("y", rows);
  Kokkos::parallel_for(
      "assemble", columns.size(), KOKKOS_LAMBDA(unsigned k) {
        const unsigned mixed = k * 2654435761U;
        columns(k) = static_cast<int>(((mixed ^ (mixed >> 15U)) * 2246822519U) >> 12U);
      });
  for (int step = 0; step < 20; ++step) {
    Kokkos::parallel_for(
        "gather", rows, KOKKOS_LAMBDA(int row) {
          double sum = 0;
          for (int k = row * per_row; k < (row + 1) * per_row; ++k) sum += x(columns(k));
          y(row) = sum;
        });
  }
  return sum_of(y);
}

// Every other element of 391 MiB.
double strided() {
  constexpr int half = 25'600'000;
  const Vector values("values", std::size_t{2} * half);
  for (int step = 0; step < 4; ++step)
    Kokkos::parallel_for("strided", half, KOKKOS_LAMBDA(int i) { values(2 * i) += step; });
  return sum_of(values);
}

// Each step has a kernel for each of many small Views, on one instance or on one each, and then waits for those.
double many_views(int count, bool has_own_instances) {
  using Space = Kokkos::DefaultExecutionSpace;
  std::vector<Vector> views;
  views.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) views.emplace_back("small", 64);
  Kokkos::fence();
  const std::vector<Space> instances =
      Kokkos::Experimental::partition_space(Space(), std::vector<int>(has_own_instances ? views.size() : 1, 1));
  for (int step = 0; step < 20; ++step) {
    for (std::size_t i = 0; i < views.size(); ++i) {
      const Vector& view = views[i];
      const Kokkos::RangePolicy<> all(instances[i % instances.size()], 0, 64);
      Kokkos::parallel_for("add", all, KOKKOS_LAMBDA(int k) { view(k) += 1; });
    }
    for (const Space& instance : instances) instance.fence();
  }
  return sum_of(views.back());
}

// Heat flow in a cube, with a reduction every tenth step.
double stencil() {
  constexpr int n = 160;
  using Box = Kokkos::MDRangePolicy<Kokkos::Rank<3>>;
  const Box inside({1, 1, 1}, {n - 1, n - 1, n - 1});
  Kokkos::View<double***> now("now", n, n, n);
  Kokkos::View<double***> next("next", n, n, n);
  Kokkos::parallel_for("start", inside, KOKKOS_LAMBDA(int i, int j, int k) { now(i, j, k) = (i + j + k) % 7; });
  double heat = 0;
  for (int step = 1; step <= 40; ++step) {
    Kokkos::parallel_for(
        "diffuse", inside, KOKKOS_LAMBDA(int i, int j, int k) {
          next(i, j, k) = (0.4 * now(i, j, k)) + (0.1 * (now(i - 1, j, k) + now(i + 1, j, k) + now(i, j - 1, k) +
                                                         now(i, j + 1, k) + now(i, j, k - 1) + now(i, j, k + 1)));
        });
    std::swap(now, next);
    if (step % 10 != 0) continue;
    Kokkos::parallel_reduce(
        "heat", inside, KOKKOS_LAMBDA(int i, int j, int k, double& sum) { sum += now(i, j, k); }, heat);
  }
  return heat;
}

// The power method on a matrix in compressed rows, with a team for each block of rows.
double team() {
  constexpr int rows = 1 << 19;
  constexpr int per_row = 15;
  constexpr int entries = rows * per_row;
  constexpr int block = 64;
  const Indices starts("starts", rows + 1);
  const Indices columns("columns", entries);
  const Vector values("values", entries);
  const Vector x("x", rows);
  const Vector y("y", rows);
  Kokkos::parallel_for(
      "assemble", rows, KOKKOS_LAMBDA(int row) {
        starts(row + 1) = (row + 1) * per_row;
        for (int k = 0; k < per_row; ++k) {
          columns((row * per_row) + k) = (row + (k * k * k)) % rows;
          values((row * per_row) + k) = 1.0 / (1 + k + (row % 3));
        }
        x(row) = 1;
      });
  using Teams = Kokkos::TeamPolicy<>;
  double norm = 0;
  for (int step = 0; step < 40; ++step) {
    Kokkos::parallel_for(
        "multiply", Teams(rows / block, Kokkos::AUTO), KOKKOS_LAMBDA(const Teams::member_type& team) {
          const int first = team.league_rank() * block;
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, first + block), [&](int row) {
            double product = 0;
            Kokkos::parallel_reduce(
                Kokkos::ThreadVectorRange(team, starts(row), starts(row + 1)),
                [&](int k, double& sum) { sum += values(k) * x(columns(k)); }, product);
            Kokkos::single(Kokkos::PerThread(team), [&] { y(row) = product; });
          });
        });
    Kokkos::parallel_reduce("norm", rows, KOKKOS_LAMBDA(int row, double& sum) { sum += y(row) * y(row); }, norm);
    const double scale = 1 / Kokkos::sqrt(norm);
    Kokkos::parallel_for("scale", rows, KOKKOS_LAMBDA(int row) { x(row) = scale * y(row); });
  }
  return norm;
}

// Charged particles on a ring: they deposit on a grid, the field is its running sum, and the host reads it each step.
double particles() {
  constexpr int count = 1 << 21;
  constexpr int cells = 1 << 12;
  const Vector position("position", count);
  const Vector velocity("velocity", count);
  const Vector charge("charge", cells);
  const Vector field("field", cells);
  const auto field_on_host = Kokkos::create_mirror_view(field);
  Kokkos::parallel_for(
      "start", count, KOKKOS_LAMBDA(int p) {
        position(p) = Kokkos::fmod(p * 0.6180339887 * cells, cells);
        velocity(p) = p % 2 == 0 ? 0.5 : -0.5;
      });
  double energy = 0;
  for (int step = 0; step < 40; ++step) {
    Kokkos::deep_copy(charge, -1.0 * count / cells);
    Kokkos::parallel_for(
        "deposit", count,
        KOKKOS_LAMBDA(int p) { Kokkos::atomic_add(&charge(static_cast<int>(position(p)) % cells), 1.0); });
    Kokkos::parallel_scan(
        "field", cells, KOKKOS_LAMBDA(int cell, double& sum, bool is_final) {
          sum += charge(cell);
          if (is_final) field(cell) = sum;
        });
    Kokkos::parallel_for(
        "push", count, KOKKOS_LAMBDA(int p) {
          velocity(p) += 1e-4 * field(static_cast<int>(position(p)) % cells);
          const double moved = position(p) + velocity(p);
          position(p) = moved - (cells * Kokkos::floor(moved / cells));
        });
    Kokkos::deep_copy(field_on_host, field);
    for (int cell = 0; cell < cells; ++cell) energy += field_on_host(cell) * field_on_host(cell);
  }
  return energy;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int scale = argc == 3 ? std::stoi(argv[2]) : 1;
  const std::map<std::string, std::function<double()>> works{
      {"triad", [] { return triad(1 << 21, 100); }},
      {"stencil", stencil},
      {"gather", gather},
      {"team", team},
      {"particles", particles},
      {"strided", strided},
      {"views", [&] { return many_views(1000 * scale, false); }},
      {"instances", [&] { return many_views(1000 * scale, true); }},
      {"steps", [&] { return triad(1000, 10'000 * scale); }},
      {"bytes", [&] { return triad(2'000'000 * scale, 10); }}};
  const auto work = works.find(argc >= 2 ? argv[1] : "");
  if (work == works.end()) {
    std::fputs("usage: applications WORK [SCALE]; see compare-builds for the names\n", stderr);
    return 2;
  }
  const std::clock_t start = std::clock();
  const double checksum = work->second();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.3f %.1f %.8e\n", seconds, static_cast<double>(usage.ru_maxrss) / 1024, checksum);
}
