#include "mpi/call_buffers.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mpi/type_layout.hpp"

namespace kbudget::detail {
namespace {

/// This rank's part in a call that has a root.
struct Role {
  bool is_root;
  bool has_own_block;
};

Role role_in(MPI_Comm comm, int root) {
  if (root == MPI_ROOT || root == MPI_PROC_NULL) return {root == MPI_ROOT, false};
  int is_inter = 0;
  PMPI_Comm_test_inter(comm, &is_inter);
  return {is_inter == 0 && own_rank(comm) == root, true};
}

// A block that is in place does not move.
std::vector<int> peers_to_move(MPI_Comm comm, bool is_in_place) {
  std::vector<int> peers = Peers::all(comm).blocks();
  if (is_in_place) peers.erase(peers.begin() + own_rank(comm));
  return peers;
}

std::uintptr_t shifted(std::uintptr_t address, std::int64_t bytes) {
  return address + static_cast<std::uintptr_t>(bytes);
}

}  // namespace

void CallBuffers::add(Use use, std::uintptr_t first, std::int64_t count, MPI_Datatype type) {
  if (count <= 0 || message_bytes(1, type) == 0) return;
  const auto layout = layout_of(type);
  for (const TypeLayout::Piece piece : layout->pieces_of(count)) {
    buffers_.push_back({shifted(first, piece.begin), shifted(first, piece.end), use != Use::read,
                        use == Use::write_part, layout->has_unknown_gaps});
  }
}

void CallBuffers::add(Use use, const void* first, std::int64_t count, MPI_Datatype type) {
  if (first != MPI_IN_PLACE) add(use, reinterpret_cast<std::uintptr_t>(first), count, type);
}

void CallBuffers::add(Use use, const Blocks& blocks, const std::vector<int>& peers) {
  for (const int peer : peers) {
    const int count = blocks.counts_ != nullptr ? blocks.counts_[peer] : blocks.count_;
    if (count <= 0) continue;
    MPI_Datatype type = blocks.types_ != nullptr ? blocks.types_[peer] : blocks.type_;
    std::int64_t start = blocks.starts_ != nullptr ? blocks.starts_[peer] : std::int64_t{peer} * count;
    if (blocks.wide_starts_ != nullptr) start = blocks.wide_starts_[peer];
    if (blocks.types_ == nullptr && message_bytes(1, type) != 0) start *= layout_of(type)->stride;
    add(use, shifted(reinterpret_cast<std::uintptr_t>(blocks.first_), start), count, type);
  }
}

std::vector<KbudgetMpiBuffer> CallBuffers::take() {
  std::sort(buffers_.begin(), buffers_.end(), [](const auto& a, const auto& b) { return a.begin < b.begin; });
  return std::exchange(buffers_, {});
}

void CallBuffers::send(const void* from, int count, MPI_Datatype type, int peer) {
  if (peer != MPI_PROC_NULL) add(Use::read, from, count, type);
}

void CallBuffers::receive(const void* to, int count, MPI_Datatype type, int peer) {
  if (peer != MPI_PROC_NULL) add(Use::write_part, to, count, type);
}

void CallBuffers::broadcast(const void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  if (root != MPI_PROC_NULL) add(role_in(comm, root).is_root ? Use::read : Use::write, data, count, type);
}

void CallBuffers::reduce(const void* from, const void* to, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  const Role role = role_in(comm, root);
  if (role.has_own_block) {
    reduce_for_all(from, to, count, type, role.is_root);
    return;
  }
  if (role.is_root) add(Use::write, to, count, type);
}

void CallBuffers::reduce_for_all(const void* from, const void* to, int count, MPI_Datatype type, bool has_result) {
  add(Use::read, from == MPI_IN_PLACE ? to : from, count, type);
  if (has_result) add(Use::write, to, count, type);
}

void CallBuffers::reduce_and_scatter(const void* from, const void* to, const int* counts, MPI_Datatype type,
                                     MPI_Comm comm) {
  const std::int64_t total = std::accumulate(counts, counts + Peers::group(comm).blocks().size(), std::int64_t{0});
  add(Use::read, from == MPI_IN_PLACE ? to : from, total, type);
  add(Use::write, to, counts[own_rank(comm)], type);
}

void CallBuffers::reduce_and_scatter(const void* from, const void* to, int count, MPI_Datatype type, MPI_Comm comm) {
  reduce_and_scatter(from, to, std::vector<int>(Peers::group(comm).blocks().size(), count).data(), type, comm);
}

void CallBuffers::gather(const void* from, int count, MPI_Datatype type, const Blocks& to, int root, MPI_Comm comm) {
  const Role role = role_in(comm, root);
  if (role.has_own_block && from != MPI_IN_PLACE) add(Use::read, from, count, type);
  if (role.is_root) add(Use::write, to, peers_to_move(comm, role.has_own_block && from == MPI_IN_PLACE));
}

void CallBuffers::scatter(const Blocks& from, const void* to, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  const Role role = role_in(comm, root);
  if (role.has_own_block && to != MPI_IN_PLACE) add(Use::write, to, count, type);
  if (role.is_root) add(Use::read, from, peers_to_move(comm, role.has_own_block && to == MPI_IN_PLACE));
}

void CallBuffers::gather_for_all(const void* from, int count, MPI_Datatype type, const Blocks& to, MPI_Comm comm) {
  if (from == MPI_IN_PLACE) {
    add(Use::read, to, {own_rank(comm)});
  } else {
    add(Use::read, from, count, type);
  }
  add(Use::write, to, peers_to_move(comm, from == MPI_IN_PLACE));
}

void CallBuffers::exchange(const Blocks& from, const Blocks& to, MPI_Comm comm) {
  const std::vector<int> peers = peers_to_move(comm, from.is_in_place());
  add(Use::read, from.is_in_place() ? to : from, peers);
  add(Use::write, to, peers);
}

void CallBuffers::gather_from_neighbors(const void* from, int count, MPI_Datatype type, const Blocks& to,
                                        MPI_Comm comm) {
  if (!Peers::neighbors(comm).empty()) add(Use::read, from, count, type);
  add(Use::write, to, Peers::sending_neighbors(comm).blocks());
}

void CallBuffers::exchange_with_neighbors(const Blocks& from, const Blocks& to, MPI_Comm comm) {
  add(Use::read, from, Peers::neighbors(comm).blocks());
  add(Use::write, to, Peers::sending_neighbors(comm).blocks());
}

}  // namespace kbudget::detail
