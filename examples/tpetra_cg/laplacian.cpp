#include "laplacian.hpp"

#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Vector.hpp>
#include <cmath>

using Kokkos::Profiling::ScopedRegion;
using Map = Tpetra::Map<>;
using Matrix = Tpetra::CrsMatrix<>;
using Vector = Tpetra::Vector<>;
using Index = Map::global_ordinal_type;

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

double Laplacian::solve(int steps, bool stray) {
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
    if (stray) {
      Kokkos::deep_copy(snapshot, x.getLocalViewDevice(Tpetra::Access::ReadOnly));
      Kokkos::fence();
    }
    const double next = r.dot(r);
    p.update(1, r, next / rho);
    rho = next;
  }
  return std::sqrt(rho / first);
}
