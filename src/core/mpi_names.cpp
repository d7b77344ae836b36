#include "core/mpi_names.hpp"

#include "core/text.hpp"

namespace kbudget::detail {

std::vector<std::string> counted_mpi_calls() {
  constexpr std::string_view single =
      "Sendrecv Sendrecv_replace Probe Mprobe Start Startall Wait Waitall Waitany Waitsome Put Get Accumulate "
      "Win_fence";
  constexpr std::string_view with_twin =
      "Send Ssend Bsend Rsend Recv Mrecv Allreduce Scan Exscan Barrier Bcast Reduce Reduce_scatter "
      "Reduce_scatter_block Gather Gatherv Scatter Scatterv Allgather Allgatherv Alltoall Alltoallv Alltoallw "
      "Neighbor_allgather Neighbor_allgatherv Neighbor_alltoall Neighbor_alltoallv Neighbor_alltoallw";
  std::vector<std::string> names;
  for (const std::string& name : split(single, ' ')) names.push_back("MPI_" + name);
  for (const std::string& name : split(with_twin, ' ')) {
    names.insert(names.end(), {"MPI_" + name, "MPI_I" + lower_case(name)});
  }
  return names;
}

}  // namespace kbudget::detail
