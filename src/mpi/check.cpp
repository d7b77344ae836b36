#include "core/judge.hpp"
#include "core/text.hpp"
#include "kbudget/mpi.hpp"
#include "mpi/comm_ranks.hpp"

namespace kbudget {

Verdict mpi::check(MPI_Comm comm, const Counts& mine, const std::vector<Budget>& budgets) {
  const detail::CommRanks ranks(comm, mine);
  std::vector<std::string> texts;
  texts.reserve(budgets.size());
  for (const Budget& budget : budgets) texts.push_back(budget.text());
  ranks.require_same(detail::join(texts, ", "), "budgets");
  return detail::check_ranks(ranks, budgets);
}

}  // namespace kbudget
