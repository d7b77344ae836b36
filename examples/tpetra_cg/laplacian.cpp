#include "laplacian.hpp"

#ifdef ON_SIMULATED_GPU
#include <kbudget/tpetra_node.hpp>
#endif

#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Vector.hpp>
#include <cmath>

using Kokkos::Profiling::ScopedRegion;
#ifdef ON_SIMULATED_GPU
using Node = kbudget::tpetra::SimulatedGPUNode;
#else
using Node = Tpetra::Map<>::node_type;
#endif
using Index = Tpetra::Map<>::global_ordinal_type;
using Map = Tpetra::Map<int, Index, Node>;
using Matrix = Tpetra::CrsMatrix<double, int, Index, Node>;
using Vector = Tpetra::Vector<double, int, Index, Node>;

struct Laplacian::System {
  explicit System(const Teuchos::RCP<const Map>& map)
      : matrix(map, 5), b(map), x(map), r(map), p(map), q(map), snapshot("snapshot", map->getLocalNumElements(), 1) {}

  Matrix matrix;
  Vector b, x, r, p, q;
  Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> snapshot;
};

Laplacian::Laplacian(MPI_Comm comm, int points_per_side) {
  const ScopedRegion region("assemble");
  const Index n = points_per_side;
  const auto map = Teuchos::rcp(new Map(n * n, 0, Teuchos::rcp(new Teuchos::MpiComm<int>(comm))));
  system_ = std::make_unique<System>(map);
  for (Index row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
    const auto put = [&](Index column, double value) { system_->matrix.insertGlobalValues(row, 1, &value, &column); };
    put(row, 4);
    if (row % n > 0) put(row - 1, -1);
    if (row % n < n - 1) put(row + 1, -1);
    if (row >= n) put(row - n, -1);
    if (row < n * (n - 1)) put(row + n, -1);
  }
  system_->matrix.fillComplete();
  system_->b.putScalar(1);
}

Laplacian::~Laplacian() = default;

double Laplacian::solve(int steps, Regression regression) {
  const ScopedRegion region("solve");
  auto& [matrix, b, x, r, p, q, snapshot] = *system_;
  x.putScalar(0);
  r.assign(b);
  p.assign(b);
  const double first = r.dot(r);
  double rho = first;
  for (int i = 0; i < steps; ++i) {
    const ScopedRegion step("cg::step");
    {
      const ScopedRegion product("spmv");
      matrix.apply(p, q);
    }
    const double alpha = rho / p.dot(q);
    x.update(alpha, p, 1);
    r.update(-alpha, q, 1);
    if (regression == Regression::stray_copy) {
      Kokkos::deep_copy(snapshot, x.getLocalViewDevice(Tpetra::Access::ReadOnly));
      Kokkos::fence();
    }
    if (regression == Regression::host_read && std::isnan(x.getData()[0])) break;
    const double next = r.dot(r);
    p.update(1, r, next / rho);
    rho = next;
  }
  return std::sqrt(rho / first);
}
