#include "util/loaded_mpi.hpp"

#include <dlfcn.h>

namespace kbudget::detail {
namespace {

// Calls a function whose last parameter takes the answer. Missing if the function is, or if it fails.
template <class... Arguments>
std::optional<int> ask_mpi(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments..., int*)>(dlsym(RTLD_DEFAULT, name));
  int answer = 0;
  return function != nullptr && function(arguments..., &answer) == 0 ? std::optional(answer) : std::nullopt;
}

template <class Communicator>
std::optional<std::int64_t> size_if_rank_is(std::int64_t rank, Communicator world) {
  if (ask_mpi("PMPI_Comm_rank", world) != rank) return std::nullopt;
  return ask_mpi("PMPI_Comm_size", world);
}

}  // namespace

bool was_mpi_started() { return ask_mpi("PMPI_Initialized").value_or(0) != 0; }

std::optional<std::int64_t> ranks_from_mpi(std::int64_t rank) {
  if (!was_mpi_started() || ask_mpi("PMPI_Finalized") != 0) return std::nullopt;
  // At the usual thread levels, only the thread that started MPI may ask more.
  if (ask_mpi("PMPI_Is_thread_main").value_or(0) == 0) return std::nullopt;
  if (void* const world = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world")) return size_if_rank_is(rank, world);
  // MPICH's binary interface, which the MPIs of Cray, Intel and MVAPICH share, has this symbol and fixes the handle.
  constexpr int world_of_mpich = 0x44000000;
  if (dlsym(RTLD_DEFAULT, "MPIR_Dup_fn") != nullptr) return size_if_rank_is(rank, world_of_mpich);
  return std::nullopt;
}

}  // namespace kbudget::detail
