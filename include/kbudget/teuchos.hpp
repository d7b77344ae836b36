#pragma once

#include <Teuchos_Comm.hpp>
#include <Teuchos_RCP.hpp>
#include <iosfwd>
#include <vector>

#include "kbudget/kbudget.hpp"

namespace kbudget::detail {

Verdict check_all(const Teuchos::Comm<int>& comm, const Counts& mine, const std::vector<Budget>& budgets);

template <class... More>
Verdict check_all(const Teuchos::Comm<int>& comm, const Counts& mine, const Budget& budget, const More&... more) {
  return check_all(comm, mine, std::vector<Budget>{budget, more...});
}

template <class Comm, class... Budgets>
Verdict check_all(const Teuchos::RCP<Comm>& comm, const Counts& mine, const Budgets&... budgets) {
  return check_all(*comm, mine, budgets...);
}

/// Prints the verdict as Teuchos' own assertions do, and clears `success` on a miss.
void record_verdict(const Verdict& verdict, bool collective, const char* file, int line, std::ostream& out,
                    bool& success);

}  // namespace kbudget::detail

/// `KBUDGET_TEST(counts, budgets...)` checks this process, on the `out` and `success` of a Teuchos unit test.
#define KBUDGET_TEST(...) \
  ::kbudget::detail::record_verdict(::kbudget::check(__VA_ARGS__), false, __FILE__, __LINE__, out, success)

/// `KBUDGET_TEST_ALL(comm, counts, budgets...)` is collective over a `Teuchos::Comm<int>` or its `RCP`, and fails on
/// all ranks or on none.
#define KBUDGET_TEST_ALL(...) \
  ::kbudget::detail::record_verdict(::kbudget::detail::check_all(__VA_ARGS__), true, __FILE__, __LINE__, out, success)
