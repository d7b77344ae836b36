#include "model/mpi_names.hpp"

namespace kbudget::detail {

std::vector<std::string> counted_mpi_calls() {
#define KBUDGET_WRAP(name, ...) "MPI_" #name,
#define KBUDGET_WRAP_SIZED KBUDGET_WRAP
#define KBUDGET_FOLLOW_COLLECTIVE(...)
  return {
#include "model/mpi_calls.def"
  };
#undef KBUDGET_WRAP
#undef KBUDGET_WRAP_SIZED
#undef KBUDGET_FOLLOW_COLLECTIVE
}

}  // namespace kbudget::detail
