#pragma once

#include <mpi.h>

#include <cstdint>
#include <vector>

#include "mpi/integers.hpp"

namespace kbudget::detail {

/// The size of `count` elements, or 0 if the `peer` is `MPI_PROC_NULL`.
std::int64_t message_bytes(std::int64_t count, MPI_Datatype type, int peer = 0);
/// Their size when packed in a portable `format`.
std::int64_t external_bytes(const char* format, std::int64_t count, MPI_Datatype type);

int own_rank(MPI_Comm comm);

/// The ranks for which a collective call takes one block each.
class Peers {
 public:
  /// This rank's own group.
  static Peers group(MPI_Comm comm);
  /// The same, or the other group of an intercommunicator.
  static Peers all(MPI_Comm comm);
  /// Those that this rank sends to in the communicator's topology. `MPI_PROC_NULL` has a block, but is no peer.
  static Peers neighbors(MPI_Comm comm);
  /// Those that it receives from.
  static Peers sending_neighbors(MPI_Comm comm);

  /// The place of each peer's block among all blocks.
  [[nodiscard]] std::vector<int> blocks() const;
  [[nodiscard]] bool empty() const { return count_ == static_cast<int>(null_blocks_.size()); }

  [[nodiscard]] std::int64_t bytes(std::int64_t count, MPI_Datatype type) const;
  [[nodiscard]] std::int64_t bytes(Integers counts, MPI_Datatype type) const;
  [[nodiscard]] std::int64_t bytes(Integers counts, const MPI_Datatype* types) const;

 private:
  static Peers with_ranks(const std::vector<int>& ranks);

  int count_ = 0;  ///< Of blocks.
  std::vector<int> null_blocks_;
};

}  // namespace kbudget::detail
