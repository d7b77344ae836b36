#include "model/mpi_names.hpp"

namespace kbudget::detail {

std::vector<std::string> counted_mpi_calls() {
#define KBUDGET_WRAP(name, ...) "MPI_" #name,
#define KBUDGET_WRAP_BOTH(name, twin, ...) "MPI_" #name, "MPI_" #twin,
  return {
#include "model/mpi_calls.def"
  };
#undef KBUDGET_WRAP
#undef KBUDGET_WRAP_BOTH
}

}  // namespace kbudget::detail
