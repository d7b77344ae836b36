#include "mpi/call_buffers.hpp"

#include <algorithm>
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

void CallBuffers::add_local(Use use, const void* first, std::int64_t count, MPI_Datatype type, std::int64_t offset) {
  if (first == MPI_IN_PLACE || message_bytes(count, type) == 0) return;
  const std::uintptr_t base = shifted(reinterpret_cast<std::uintptr_t>(first), offset);
  const auto layout = layout_of(type);
  for (const TypeLayout::Piece piece : layout->pieces_of(count)) {
    use_.buffers.push_back({shifted(base, piece.begin), shifted(base, piece.end), use != Use::read,
                            use == Use::write_part, layout->has_unknown_gaps});
  }
}

void CallBuffers::add(Use use, const void* first, std::int64_t count, MPI_Datatype type, std::int64_t offset) {
  use_.receives |= use != Use::read && count > 0;
  add_local(use, first, count, type, offset);
}

void CallBuffers::add(Use use, const Blocks& blocks, const std::vector<int>& peers) {
  for (const int peer : peers) {
    const std::int64_t count = blocks.counts_[peer];
    if (count <= 0) continue;
    MPI_Datatype type = blocks.types_ != nullptr ? blocks.types_[peer] : blocks.type_;
    std::int64_t start = blocks.starts_ ? (*blocks.starts_)[peer] : peer * count;
    if (blocks.types_ == nullptr && message_bytes(1, type) != 0) start *= layout_of(type)->stride;
    add(use, blocks.first_, count, type, start);
  }
}

BufferUse CallBuffers::take() {
  std::sort(use_.buffers.begin(), use_.buffers.end(), [](const auto& a, const auto& b) { return a.begin < b.begin; });
  return std::exchange(use_, {});
}

void CallBuffers::send(const void* from, std::int64_t count, MPI_Datatype type, int peer) {
  if (peer != MPI_PROC_NULL) add(Use::read, from, count, type);
}

void CallBuffers::send_synchronously(const void* from, std::int64_t count, MPI_Datatype type, int peer) {
  synchronize(peer);
  send(from, count, type, peer);
}

void CallBuffers::receive(const void* to, std::int64_t count, MPI_Datatype type, int peer) {
  synchronize(peer);
  if (peer != MPI_PROC_NULL) add(Use::write_part, to, count, type);
}

void CallBuffers::accumulate(const void* from, std::int64_t count, MPI_Datatype type, MPI_Op op, int peer) {
  if (op != MPI_NO_OP) send(from, count, type, peer);
}

void CallBuffers::broadcast(const void* data, std::int64_t count, MPI_Datatype type, int root, MPI_Comm comm) {
  if (root != MPI_PROC_NULL) add(role_in(comm, root).is_root ? Use::read : Use::write, data, count, type);
}

void CallBuffers::reduce(const void* from, const void* to, std::int64_t count, MPI_Datatype type, int root,
                         MPI_Comm comm) {
  const Role role = role_in(comm, root);
  if (role.has_own_block) {
    reduce_for_all(from, to, count, type, role.is_root);
    return;
  }
  if (role.is_root) add(Use::write, to, count, type);
}

void CallBuffers::reduce_for_all(const void* from, const void* to, std::int64_t count, MPI_Datatype type,
                                 bool has_result) {
  add(Use::read, from == MPI_IN_PLACE ? to : from, count, type);
  if (has_result) add(Use::write, to, count, type);
}

void CallBuffers::reduce_and_scatter(const void* from, const void* to, Integers counts, MPI_Datatype type,
                                     MPI_Comm comm) {
  std::int64_t total = 0;
  for (const int peer : Peers::group(comm).blocks()) total += counts[peer];
  add(Use::read, from == MPI_IN_PLACE ? to : from, total, type);
  add(Use::write, to, counts[own_rank(comm)], type);
}

void CallBuffers::gather(const void* from, std::int64_t count, MPI_Datatype type, const Blocks& to, int root,
                         MPI_Comm comm) {
  const Role role = role_in(comm, root);
  if (role.has_own_block && from != MPI_IN_PLACE) add(Use::read, from, count, type);
  if (role.is_root) add(Use::write, to, peers_to_move(comm, role.has_own_block && from == MPI_IN_PLACE));
}

void CallBuffers::scatter(const Blocks& from, const void* to, std::int64_t count, MPI_Datatype type, int root,
                          MPI_Comm comm) {
  const Role role = role_in(comm, root);
  if (role.has_own_block && to != MPI_IN_PLACE) add(Use::write, to, count, type);
  if (role.is_root) add(Use::read, from, peers_to_move(comm, role.has_own_block && to == MPI_IN_PLACE));
}

void CallBuffers::gather_for_all(const void* from, std::int64_t count, MPI_Datatype type, const Blocks& to,
                                 MPI_Comm comm) {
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

void CallBuffers::gather_from_neighbors(const void* from, std::int64_t count, MPI_Datatype type, const Blocks& to,
                                        MPI_Comm comm) {
  if (!Peers::neighbors(comm).empty()) add(Use::read, from, count, type);
  add(Use::write, to, Peers::sending_neighbors(comm).blocks());
}

void CallBuffers::exchange_with_neighbors(const Blocks& from, const Blocks& to, MPI_Comm comm) {
  add(Use::read, from, Peers::neighbors(comm).blocks());
  add(Use::write, to, Peers::sending_neighbors(comm).blocks());
}

void CallBuffers::pack(const void* from, std::int64_t count, MPI_Datatype type, const void* to, std::int64_t position,
                       std::int64_t bytes) {
  add_local(Use::read, from, count, type);
  add_local(Use::write, to, bytes, MPI_BYTE, position);
}

void CallBuffers::unpack(const void* from, std::int64_t position, std::int64_t bytes, const void* to,
                         std::int64_t count, MPI_Datatype type) {
  add_local(Use::read, from, bytes, MPI_BYTE, position);
  add_local(Use::write, to, count, type);
}

void CallBuffers::reduce_locally(const void* from, const void* to, std::int64_t count, MPI_Datatype type) {
  add_local(Use::read, from, count, type);
  add_local(Use::read, to, count, type);
  add_local(Use::write, to, count, type);
}

void CallBuffers::read_file(const void* to, std::int64_t count, MPI_Datatype type) {
  add_local(Use::write_part, to, count, type);
}

void CallBuffers::write_file(const void* from, std::int64_t count, MPI_Datatype type) {
  add_local(Use::read, from, count, type);
}

}  // namespace kbudget::detail
