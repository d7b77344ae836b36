#pragma once

#include <mpi.h>

#include <cstdint>

namespace kbudget::detail {

/// The size of `count` elements, or 0 if the `peer` is `MPI_PROC_NULL`.
std::int64_t message_bytes(int count, MPI_Datatype type, int peer = 0);

int own_rank(MPI_Comm comm);

/// The ranks for which a collective call takes one block each.
class Peers {
 public:
  /// This rank's own group.
  static Peers group(MPI_Comm comm);
  /// The same, or the other group of an intercommunicator.
  static Peers all(MPI_Comm comm);
  /// Those that this rank sends to in the communicator's topology.
  static Peers neighbors(MPI_Comm comm);

  [[nodiscard]] std::int64_t bytes(int count, MPI_Datatype type) const;
  [[nodiscard]] std::int64_t bytes(const int* counts, MPI_Datatype type) const;
  [[nodiscard]] std::int64_t bytes(const int* counts, const MPI_Datatype* types) const;

 private:
  int count_ = 0;
};

}  // namespace kbudget::detail
