#include "kbudget/teuchos.hpp"

#include <Teuchos_GlobalMPISession.hpp>
#include <Teuchos_UnitTestRepository.hpp>
#include <iostream>

#include "output/verdict.hpp"

#if defined(HAVE_TEUCHOS_MPI) && defined(KBUDGET_WITH_MPI)
#include <Teuchos_DefaultMpiComm.hpp>

#include "kbudget/mpi.hpp"
#endif

namespace kbudget::detail {
namespace {

// Teuchos' default main reports rank 0's result alone, so a miss on another rank would pass.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const bool reduces_results = []() noexcept {
  Teuchos::UnitTestRepository::setGloballyReduceTestResult(true);
  return true;
}();

}  // namespace

Verdict check_all(const Teuchos::Comm<int>& comm, const Counts& mine, const std::vector<Budget>& budgets) {
#if defined(HAVE_TEUCHOS_MPI) && defined(KBUDGET_WITH_MPI)
  if (const auto* mpi_comm = dynamic_cast<const Teuchos::MpiComm<int>*>(&comm)) {
    return mpi::check(*mpi_comm->getRawMpiComm(), mine, budgets);
  }
#endif
  if (comm.getSize() > 1) {
    throw Error("KBUDGET_TEST_ALL on several ranks needs a Teuchos::MpiComm, and a kbudget built with MPI");
  }
  return check_ranks(OneRank(mine, true), budgets);
}

void record_verdict(const Verdict& verdict, bool collective, const char* file, int line, std::ostream& out,
                    bool& success) {
  const std::string place = std::string(file) + ":" + std::to_string(line);
  if (with_notes_shown(verdict, file, line)) {
    out << "kbudget at " << place << " : passed\n";
    return;
  }
  success = false;
  out << "kbudget : FAILED ==> " << place << "\n" << verdict.message() << "\n";
  // Only rank 0's `out` is ever shown.
  const int rank = Teuchos::GlobalMPISession::getRank();
  if (!collective && rank != 0) {
    std::cerr << "kbudget on rank " + std::to_string(rank) + " : FAILED ==> " + place + "\n" + verdict.message() + "\n";
  }
}

}  // namespace kbudget::detail
