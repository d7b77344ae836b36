// A time loop for the tests of records. The first argument is its number of steps, and each other one switches on a
// change that a developer might make. A comment at the end of a line is its name in the tests.

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <set>
#include <string>

#ifdef WITH_MOVED_LINES
#line 1000
#endif

namespace {

using Field = Kokkos::View<double*>;
using Changes = std::set<std::string>;

double total = 0;

struct Probe {
  static void read(const Field& field) { total += field.data()[1]; }
};

struct OtherProbe {
  static void read(const Field& field) { total -= field.data()[1]; }
};

void peek(const Field& field) {
  double copy = 0;
  MPI_Allreduce(field.data(), &copy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);  // peek
}

void exchange(const Field& field, const Changes& changes) {
  Kokkos::parallel_for("pack", 1, KOKKOS_LAMBDA(int i) { field(i) += 1; });
  if (changes.count("no_fence_before_send") == 0) Kokkos::fence();
  if (changes.count("second_fence") != 0) Kokkos::fence();  // second_fence
  double sum = 0;
  if (changes.count("second_send") != 0) {
    MPI_Allreduce(field.data(), &sum, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);  // second_send
  }
  const auto read = [&] { total += field.data()[0]; };  // host_read
  if (changes.count("host_read") != 0) read();
  if (changes.count("probe") != 0) Probe::read(field);
  if (changes.count("other_probe") != 0) OtherProbe::read(field);
  if (changes.count("peek") != 0) peek(field);
  if (changes.count("no_send") != 0) return;
  MPI_Allreduce(field.data(), &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);  // send
}

void advance(int step, const Field& field, const Field& spare, const Changes& changes) {
  Kokkos::parallel_for("advance", field.size(), KOKKOS_LAMBDA(int i) { field(i) += spare(0); });
  if (changes.count("stray_copy") != 0) Kokkos::deep_copy(spare, field);    // stray_copy
  if (changes.count("rare_fence") != 0 && step % 25 == 0) Kokkos::fence();  // rare_fence
  if (changes.count("mirror") != 0) (void)Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field);  // mirror
  if (changes.count("fewer_fences") == 0 && step % 10 == 0) Kokkos::fence();
  if (step % 7 == 0) Kokkos::deep_copy(Kokkos::subview(spare, 0), Kokkos::subview(field, 0));
  if (step % 10 == 1) Kokkos::deep_copy(Kokkos::subview(spare, 0), Kokkos::subview(field, 1));
  exchange(field, changes);
}

double write_output(const Field& field, const Changes& changes) {
  const auto part = Kokkos::subview(field, std::pair(0, changes.count("large_copy") != 0 ? 8000 : 8));
  const auto on_host = Kokkos::create_mirror(Kokkos::WithoutInitializing, part);
  Kokkos::deep_copy(on_host, part);  // large_copy
  return on_host(0);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  double result = 0;
  {
    const Kokkos::ScopeGuard kokkos;
    const Changes changes(argv + 2, argv + argc);
    const Field field("field", 100'000);
    const Field spare("spare", 100'000);
    Field buffer("buffer", 100'000);
    if (changes.count("grow_by_assignment") == 0) buffer = Field();
    buffer = Field("buffer", 200'000);
    for (int step = 1; step <= std::stoi(argv[1]); ++step) {
      Kokkos::Tools::markEvent("tick");
      Kokkos::Profiling::pushRegion("step");
      advance(step, field, spare, changes);
      Kokkos::Profiling::popRegion();
    }
    if (changes.count("second_output") != 0) write_output(field, changes);  // second_output
    result = write_output(field, changes);
  }
  MPI_Finalize();
  return result + total > 0 ? 0 : 1;
}
