#include "mpi/message_sizes.hpp"

namespace kbudget::detail {

std::int64_t message_bytes(int count, MPI_Datatype type, int peer) {
  if (peer == MPI_PROC_NULL || count <= 0 || type == MPI_DATATYPE_NULL) return 0;
  MPI_Count size = 0;
#if MPI_VERSION >= 4
  PMPI_Type_size_c(type, &size);
#else
  PMPI_Type_size_x(type, &size);
#endif
  return count * static_cast<std::int64_t>(size);
}

int own_rank(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

Peers Peers::group(MPI_Comm comm) {
  Peers peers;
  PMPI_Comm_size(comm, &peers.count_);
  return peers;
}

Peers Peers::all(MPI_Comm comm) {
  int is_inter = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  Peers peers = group(comm);
  if (is_inter != 0) PMPI_Comm_remote_size(comm, &peers.count_);
  return peers;
}

Peers Peers::neighbors(MPI_Comm comm) {
  Peers peers;
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(comm, &peers.count_);
    peers.count_ *= 2;
  } else if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, own_rank(comm), &peers.count_);
  } else if (topology == MPI_DIST_GRAPH) {
    int sources = 0;
    int weighted = 0;
    PMPI_Dist_graph_neighbors_count(comm, &sources, &peers.count_, &weighted);
  }
  return peers;
}

std::int64_t Peers::bytes(int count, MPI_Datatype type) const { return count_ * message_bytes(count, type); }

std::int64_t Peers::bytes(const int* counts, MPI_Datatype type) const {
  std::int64_t sum = 0;
  for (int peer = 0; peer < count_; ++peer) sum += message_bytes(counts[peer], type);
  return sum;
}

std::int64_t Peers::bytes(const int* counts, const MPI_Datatype* types) const {
  std::int64_t sum = 0;
  for (int peer = 0; peer < count_; ++peer) sum += counts[peer] > 0 ? message_bytes(counts[peer], types[peer]) : 0;
  return sum;
}

}  // namespace kbudget::detail
