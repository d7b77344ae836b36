#include "kbudget/mpi.hpp"
#include "mpi/comm_ranks.hpp"
#include "mpi/shared_miss.hpp"
#include "output/verdict.hpp"
#include "util/text.hpp"

namespace kbudget {

std::string& detail::miss_shared_with_lower_rank() {
  thread_local std::string message;
  return message;
}

Verdict mpi::check(MPI_Comm comm, const Counts& mine, const std::vector<Budget>& budgets) {
  const detail::CommRanks ranks(comm, mine);
  std::vector<std::string> texts;
  texts.reserve(budgets.size());
  for (const Budget& budget : budgets) texts.push_back(budget.text());
  ranks.require_same(detail::join(texts, ", "), "budgets");
  Verdict verdict = detail::check_ranks(ranks, budgets);
  detail::miss_shared_with_lower_rank() = verdict || ranks.local().contains(0) ? "" : verdict.message();
  return verdict;
}

}  // namespace kbudget
