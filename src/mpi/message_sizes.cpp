#include "mpi/message_sizes.hpp"

#include <algorithm>

namespace kbudget::detail {
namespace {

struct Neighborhood {
  std::vector<int> sources;
  std::vector<int> destinations;
};

Neighborhood neighborhood(MPI_Comm comm) {
  int topology = MPI_UNDEFINED;
  PMPI_Topo_test(comm, &topology);
  int count = 0;
  std::vector<int> ranks;
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(comm, &count);
    for (int axis = 0; axis < count; ++axis) {
      ranks.resize(ranks.size() + 2);
      PMPI_Cart_shift(comm, axis, 1, &ranks[ranks.size() - 2], &ranks.back());
    }
  } else if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, own_rank(comm), &count);
    ranks.resize(static_cast<std::size_t>(count));
    if (count > 0) PMPI_Graph_neighbors(comm, own_rank(comm), count, ranks.data());
  } else if (topology == MPI_DIST_GRAPH) {
    int source_count = 0;
    int weighted = 0;
    PMPI_Dist_graph_neighbors_count(comm, &source_count, &count, &weighted);
    std::vector<int> sources(static_cast<std::size_t>(source_count));
    ranks.resize(static_cast<std::size_t>(count));
    std::vector<int> weights(sources.size() + ranks.size() + 1);
    PMPI_Dist_graph_neighbors(comm, source_count, sources.data(), weights.data(), count, ranks.data(),
                              &weights[sources.size()]);
    return {sources, ranks};
  }
  return {ranks, ranks};
}

}  // namespace

std::int64_t message_bytes(std::int64_t count, MPI_Datatype type, int peer) {
  if (peer == MPI_PROC_NULL || count <= 0 || type == MPI_DATATYPE_NULL) return 0;
  MPI_Count size = 0;
#if MPI_VERSION >= 4
  PMPI_Type_size_c(type, &size);
#else
  PMPI_Type_size_x(type, &size);
#endif
  return count * static_cast<std::int64_t>(size);
}

std::int64_t external_bytes(const char* format, std::int64_t count, MPI_Datatype type) {
  MPI_Aint size = 0;
  if (message_bytes(count, type) != 0) PMPI_Pack_external_size(format, 1, type, &size);
  return count * size;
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

Peers Peers::with_ranks(const std::vector<int>& ranks) {
  Peers peers;
  for (const int rank : ranks) {
    if (rank == MPI_PROC_NULL) peers.null_blocks_.push_back(peers.count_);
    ++peers.count_;
  }
  return peers;
}

Peers Peers::neighbors(MPI_Comm comm) { return with_ranks(neighborhood(comm).destinations); }

Peers Peers::sending_neighbors(MPI_Comm comm) { return with_ranks(neighborhood(comm).sources); }

std::vector<int> Peers::blocks() const {
  std::vector<int> places;
  places.reserve(static_cast<std::size_t>(count_));
  for (int block = 0; block < count_; ++block) {
    if (!std::binary_search(null_blocks_.begin(), null_blocks_.end(), block)) places.push_back(block);
  }
  return places;
}

std::int64_t Peers::bytes(std::int64_t count, MPI_Datatype type) const {
  return (count_ - static_cast<int>(null_blocks_.size())) * message_bytes(count, type);
}

std::int64_t Peers::bytes(Integers counts, MPI_Datatype type) const {
  std::int64_t sum = 0;
  for (const int block : blocks()) sum += message_bytes(counts[block], type);
  return sum;
}

std::int64_t Peers::bytes(Integers counts, const MPI_Datatype* types) const {
  std::int64_t sum = 0;
  for (const int block : blocks()) sum += counts[block] > 0 ? message_bytes(counts[block], types[block]) : 0;
  return sum;
}

}  // namespace kbudget::detail
