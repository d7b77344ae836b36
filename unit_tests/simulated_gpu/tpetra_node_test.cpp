#include "kbudget/tpetra_node.hpp"

#include <BelosLinearProblem.hpp>
#include <BelosPseudoBlockCGSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Teuchos_DefaultMpiComm.hpp>

#include "kbudget/gtest.hpp"
#include "kbudget/tpetra_counters.hpp"

namespace {

using Node = kbudget::tpetra::SimulatedGPUNode;
using Local = Tpetra::Map<>::local_ordinal_type;
using Global = Tpetra::Map<>::global_ordinal_type;
using Map = Tpetra::Map<Local, Global, Node>;
using Matrix = Tpetra::CrsMatrix<double, Local, Global, Node>;
using Vector = Tpetra::Vector<double, Local, Global, Node>;
using MultiVector = Tpetra::MultiVector<double, Local, Global, Node>;
using Operator = Tpetra::Operator<double, Local, Global, Node>;

}  // namespace

// It takes a minute to compile, and the demo's library has what these tests use.
extern template class Tpetra::CrsMatrix<double, Local, Global, Node>;

#ifdef __clang_analyzer__  // clang-tidy needs no more of Trilinos' code either
extern template class Tpetra::Map<Local, Global, Node>;
extern template class Tpetra::MultiVector<double, Local, Global, Node>;
extern template class Tpetra::Vector<double, Local, Global, Node>;
// NOLINTNEXTLINE(misc-multiple-inheritance)
extern template class Belos::PseudoBlockCGSolMgr<double, MultiVector, Operator>;
#endif

namespace {

/// The second difference on a line of points.
class TpetraNode : public ::testing::Test {
 protected:
  TpetraNode() {
    for (Global row = map->getMinGlobalIndex(); row <= map->getMaxGlobalIndex(); ++row) {
      const auto put = [&](Global column, double value) { matrix->insertGlobalValues(row, 1, &value, &column); };
      put(row, 2);
      if (row > 0) put(row - 1, -1);
      if (row + 1 < points) put(row + 1, -1);
    }
    matrix->fillComplete();
  }

  static constexpr Global points = 40;
  Teuchos::RCP<const Map> map =
      Teuchos::rcp(new Map(points, 0, Teuchos::rcp(new Teuchos::MpiComm<int>(MPI_COMM_WORLD))));
  Teuchos::RCP<Matrix> matrix = Teuchos::rcp(new Matrix(map, 3));
};

TEST_F(TpetraNode, LeavesTheDefaultSpaceAlone) {
  EXPECT_STREQ(Kokkos::DefaultExecutionSpace::name(), Kokkos::DefaultHostExecutionSpace::name());
  EXPECT_STREQ(Vector::device_type::memory_space::name(), "SimulatedGPU");
}

TEST_F(TpetraNode, TenProductsMakeTheTransfersAndFencesOfAGpu) {
  using namespace kbudget;
  Vector x(map);
  Vector y(map);
  x.putScalar(1);
  matrix->apply(x, y);
  EXPECT_DOUBLE_EQ(y.norm1(), 2);

  tpetra::DeepCopyCounter::reset();
  tpetra::FenceCounter::reset();
  tpetra::DeepCopyCounter::start();
  tpetra::FenceCounter::start();
  const Counts counts = measure([&] {
    for (int i = 0; i < 10; ++i) matrix->apply(x, y);
  });
  tpetra::DeepCopyCounter::stop();
  tpetra::FenceCounter::stop();

  const bool through_host = !Tpetra::Details::Behavior::assumeMpiIsGPUAware();
  const int transfers = through_host ? 30 : 0;
  const int global_fences = through_host ? 60 : 10;
  KBUDGET_EXPECT(counts, copies().cross_space() == transfers, fences().global() == global_fences);
  EXPECT_EQ(tpetra::DeepCopyCounter::get_count_different_space(), transfers);
  EXPECT_EQ(tpetra::FenceCounter::get_count_global("SimulatedGPU"), global_fences);
}

TEST_F(TpetraNode, AHostPointerThatIsKeptBecomesStale) {
  Vector x(map);
  Vector y(map);
  x.putScalar(1);
  const volatile double* const kept = y.getLocalViewHost(Tpetra::Access::ReadOnly).data();
  KBUDGET_EXPECT(kbudget::measure([&] {
                   y.update(1, x, 1);
                   EXPECT_EQ(*kept, 0);
                 }),
                 kbudget::hazards() == 1, kbudget::hazards().stale() == 1);
}

TEST_F(TpetraNode, BelosSolvesForSeveralVectors) {
  MultiVector solution(map, 2);
  solution.randomize();
  EXPECT_GT(solution.getVector(1)->norm2(), 1);
  const auto b = Teuchos::rcp(new MultiVector(map, 2));
  const auto x = Teuchos::rcp(new MultiVector(map, 2));
  matrix->apply(solution, *b);

  const auto problem = Teuchos::rcp(new Belos::LinearProblem<double, MultiVector, Operator>(matrix, x, b));
  problem->setProblem();
  const auto settings = Teuchos::parameterList();
  settings->set("Convergence Tolerance", 1e-12);
  ASSERT_EQ((Belos::PseudoBlockCGSolMgr<double, MultiVector, Operator>(problem, settings).solve()), Belos::Converged);
  x->update(-1, solution, 1);
  for (const std::size_t column : {0U, 1U}) EXPECT_LT(x->getVector(column)->normInf(), 1e-9);

  // Block methods take inner products of whole blocks, which Tpetra keeps in a static allocation.
  Teuchos::SerialDenseMatrix<int, double> products(2, 2);
  Belos::MultiVecTraits<double, MultiVector>::MvTransMv(1, solution, *b, products);
  EXPECT_NEAR(products(0, 1), solution.getVector(0)->dot(*b->getVector(1)), 1e-12);
}

}  // namespace
