#include <Kokkos_OffsetView.hpp>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "sanitizer/programs.hpp"

namespace programs {

struct Model {
  DeviceView field{"field", length};
  double scale = 2;

  [[nodiscard]] KOKKOS_FUNCTION double scaled(int i) const { return scale * i; }
  static constexpr int line_of_scaled = __LINE__ - 1;
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static)
  [[nodiscard]] KOKKOS_FUNCTION double plain(int i) const { return i; }

  void follow_this() const {
    Kokkos::parallel_for("advance", length, [this, out = field](int i) { out(i) = scaled(i); });
  }
  void only_hold_this() const {
    Kokkos::parallel_reduce(length, [this](int i, double& sum) { sum += this->plain(i); }, Kokkos::subview(field, 0));
  }
  void copy_this() const {
    Kokkos::parallel_for("advance", length, KOKKOS_CLASS_LAMBDA(int i) { field(i) = scaled(i); });
  }
};

namespace {

using namespace kbudget;

TEST(WrongSide, IsOutputCodeThatIndexesADeviceView) {
  const DeviceView field("field", length);
  std::string line;
  const Counts counts = run([&] { AT(line, EXPECT_EQ(field(3) + field(4), 0)); });
  KBUDGET_EXPECT(counts, hazards() == 1, hazards().wrong_side().named("field") == 1);
  EXPECT_HAS(hazard_text(counts), "wrong side for \"field\": host code reads it at " + line);
  EXPECT_EQ(hazards_in([&] { sum_on_host(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), field)); }), 0);
}

TEST(WrongSide, IsADevicePointerInTheCLibraryOrInAHostKernel) {
  const DeviceView field("field", length);
  std::vector<double> out(length);
  EXPECT_EQ(hazards_in([&] { std::memcpy(out.data(), field.data(), out.size() * sizeof(double)); }), 1);
  EXPECT_EQ(hazards_in([&] {
              Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, length),
                                   [=](int i) { field(i) = out[0]; });
            }),
            1);
}

TEST(WrongSide, IsAKernelThatFollowsThisToAHostObject) {
  const Model on_stack;
  const auto on_heap = std::make_unique<Model>();
  for (const Model* model : {&on_stack, static_cast<const Model*>(on_heap.get())}) {
    const Counts counts = run([&] { model->follow_this(); });
    KBUDGET_EXPECT(counts, hazards() == 1, hazards().wrong_side() == 1);
    EXPECT_HAS(hazard_text(counts), "kernel \"advance\" reads it at " + at_line(__FILE__, Model::line_of_scaled));
    EXPECT_EQ(hazards_in([&] { model->copy_this(); }), 0);
    EXPECT_EQ(hazards_in([&] { model->only_hold_this(); }), 0);
  }
}

TEST(WrongSide, IsAKernelThatUsesAHostViewOrVector) {
  KBUDGET_EXPECT(run([] { write_on_gpu(half(HostView("table", length), 1)); }), hazards() == 1,
                 hazards().wrong_side().named("table") == 1);
  const HostView older("older", length);
  KBUDGET_EXPECT(run([&] { read_on_gpu(older); }), hazards() == 1, hazards().wrong_side().named("older") == 1);
  std::vector<double> values(length);
  EXPECT_EQ(hazards_in([&] { write_on_gpu(DeviceView(values.data(), length)); }), 1);
}

double host_parameter = 1;
constexpr std::array<double, 2> constant_table{1, 2};

TEST(WrongSide, IsAKernelThatReachesHostMemoryInAnyWay) {
  const DeviceView out("out", length);
  const auto hazards_of = [&](const auto& read) {
    return run(
        [&] { Kokkos::parallel_for(length, KOKKOS_LAMBDA(int i) { out(i) = read(i); }); })[hazards().wrong_side()];
  };
  host_parameter += 1;
  EXPECT_EQ(hazards_of([](int /*i*/) { return host_parameter; }), 1);
  EXPECT_EQ(hazards_of([](int i) { return constant_table[static_cast<std::size_t>(i % 2)]; }), 0);

  const std::vector<double> table(100'000);
  EXPECT_EQ(hazards_of([first = table.data()](int i) { return first[50'000 + i]; }), 1);
  struct Table {
    const double* values;
  };
  const Kokkos::View<Table*, Kokkos::SharedSpace> tables("tables", 1);
  Kokkos::fence();
  tables(0).values = table.data();
  EXPECT_EQ(hazards_of([=](int i) { return tables(0).values[i]; }), 1);
}

struct CellVisitor {
  DeviceView out;
  mutable int cell = -1;

  KOKKOS_FUNCTION void operator()(int i) const { visit(cell = i); }
  static constexpr int line_of_store = __LINE__ - 1;
  KOKKOS_FUNCTION void operator()(int i, double& sum) const { sum += cell = i; }
  KOKKOS_FUNCTION void operator()(const Team& team) const { cell = team.league_rank(); }
  KOKKOS_FUNCTION void visit(int i) const { out(i) = cell; }
};

TEST(WrongSide, IsAKernelThatWritesItsFunctor) {
  const CellVisitor visitor{DeviceView("out", length)};
  const Counts counts = run_kernel(length, visitor);
  EXPECT_ONLY(counts, .wrong_side());
  EXPECT_HAS(hazard_text(counts), "wrong side for the functor of kernel \"kernel\"");
#ifndef __OPTIMIZE__
  EXPECT_HAS(hazard_text(counts), "iteration 0 writes it at " + at_line(__FILE__, CellVisitor::line_of_store));
#endif
  EXPECT_ONLY(run_kernel(Teams(2, 2), visitor), .wrong_side());
  double sum = 0;
  EXPECT_ONLY(run([&] { Kokkos::parallel_reduce(length, visitor, sum); }), .wrong_side());
  EXPECT_NONE(run_kernel(length, KOKKOS_LAMBDA(int i) { CellVisitor(visitor).operator()(i); }));
}

TEST(WrongSide, IsNotAnOffsetViewThatAKernelMakes) {
  const DeviceView values("values", length);
  EXPECT_NONE(
      run_kernel(length, KOKKOS_LAMBDA(int i) { Kokkos::Experimental::OffsetView<double*>(values, {-1})(i - 1) = i; }));
  EXPECT_EQ(on_host(values)(7), 7);
}

TEST(WrongSide, IsNotAHeldViewSharedMemoryConstantsOrScratch) {
  using Scratch = Scratch<double>;
  const HostView unused("unused", length);
  const SharedView shared("shared", length);
  const Kokkos::View<double**> matrix("matrix", length, 4);
  EXPECT_EQ(hazards_in([&] {
              const auto policy =
                  Kokkos::TeamPolicy<>(length, 4).set_scratch_size(0, Kokkos::PerTeam(Scratch::shmem_size(4)));
              double total = 0;
              Kokkos::parallel_reduce(
                  policy,
                  KOKKOS_LAMBDA(const Team& team, double& sum) {
                    static constexpr std::array<double, 4> weights{1, 2, 3, 4};
                    const Scratch scratch(team.team_scratch(0), 4);
                    const auto row = Kokkos::subview(matrix, team.league_rank(), Kokkos::ALL);
                    scratch(team.team_rank()) =
                        weights[static_cast<std::size_t>(team.team_rank())] + row(team.team_rank());
                    team.team_barrier();
                    sum += scratch(3) + shared(team.league_rank()) + (team.league_rank() < 0 ? unused(0) : 0);
                  },
                  total);
              EXPECT_EQ(total, 16 * length);
              write_on_host(shared);
            }),
            0);
}

}  // namespace
}  // namespace programs
