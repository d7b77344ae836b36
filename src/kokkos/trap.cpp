#include "kbudget/trap.hpp"

#include "counting/mpi_events.hpp"
#include "counting/sanitizer_events.hpp"
#include "kbudget/error.hpp"
#include "kokkos/session.hpp"
#include "query/query_result.hpp"
#include "traps/trap_options.hpp"

namespace kbudget {

Trap::Trap(const Selector& selector)
    : session_(std::make_unique<detail::Session>(detail::trap_options(selector.query()))) {
  if (selector.query().subject == detail::SelectorKind::mpi_calls && !detail::mpi_calls_observed()) {
    throw Error("cannot trap " + selector.text() + ": MPI calls are not observed; link kbudget::mpi_calls");
  }
  const std::string problem = detail::problem_with_tracking(selector.query(), detail::memory_tracking());
  if (!problem.empty()) throw Error("cannot trap " + selector.text() + ": " + problem);
  session_->start();
}

Trap::~Trap() = default;

}  // namespace kbudget
