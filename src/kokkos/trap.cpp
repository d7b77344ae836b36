#include "kbudget/trap.hpp"

#include "core/mpi_events.hpp"
#include "core/tripwire.hpp"
#include "kbudget/error.hpp"
#include "kokkos/session.hpp"

namespace kbudget {

Trap::Trap(const Selector& selector) : session_(std::make_unique<detail::Session>(detail::tripwire(selector.query()))) {
  if (selector.query().subject == detail::Subject::mpi_calls && !detail::mpi_calls_observed()) {
    throw Error("cannot trap " + selector.text() + ": MPI calls are not observed; link kbudget::mpi_calls");
  }
  session_->start();
}

Trap::~Trap() = default;

}  // namespace kbudget
