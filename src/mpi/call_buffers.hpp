#pragma once

#include <mpi.h>

#include <cstdint>
#include <vector>

#include "counting/sanitizer_interface.hpp"
#include "mpi/message_sizes.hpp"

namespace kbudget::detail {

/// A buffer of a collective call, which has one block for each peer.
class Blocks {
 public:
  /// Equal blocks, one behind the other.
  Blocks(const void* first, int count, MPI_Datatype type) : first_(first), count_(count), type_(type) {}
  /// `starts` counts elements.
  Blocks(const void* first, const int* counts, const int* starts, MPI_Datatype type)
      : first_(first), counts_(counts), starts_(starts), type_(type) {}
  /// `starts` counts bytes; likewise the next.
  Blocks(const void* first, const int* counts, const int* starts, const MPI_Datatype* types)
      : first_(first), counts_(counts), starts_(starts), types_(types) {}
  Blocks(const void* first, const int* counts, const MPI_Aint* starts, const MPI_Datatype* types)
      : first_(first), counts_(counts), wide_starts_(starts), types_(types) {}

  [[nodiscard]] bool is_in_place() const { return first_ == MPI_IN_PLACE; }

 private:
  friend class CallBuffers;

  const void* first_;
  int count_ = 0;
  const int* counts_ = nullptr;
  const int* starts_ = nullptr;
  const MPI_Aint* wide_starts_ = nullptr;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  const MPI_Datatype* types_ = nullptr;
};

/// The bytes of this process that one MPI call reads and writes. Each function is for a family of calls, and looks
/// only at the arguments that count on this rank.
class CallBuffers {
 public:
  void send(const void* from, int count, MPI_Datatype type, int peer = 0);
  void receive(const void* to, int count, MPI_Datatype type, int peer = 0);

  void broadcast(const void* data, int count, MPI_Datatype type, int root, MPI_Comm comm);
  void reduce(const void* from, const void* to, int count, MPI_Datatype type, int root, MPI_Comm comm);
  void reduce_for_all(const void* from, const void* to, int count, MPI_Datatype type, bool has_result = true);
  void reduce_and_scatter(const void* from, const void* to, const int* counts, MPI_Datatype type, MPI_Comm comm);
  void reduce_and_scatter(const void* from, const void* to, int count, MPI_Datatype type, MPI_Comm comm);
  void gather(const void* from, int count, MPI_Datatype type, const Blocks& to, int root, MPI_Comm comm);
  void scatter(const Blocks& from, const void* to, int count, MPI_Datatype type, int root, MPI_Comm comm);
  void gather_for_all(const void* from, int count, MPI_Datatype type, const Blocks& to, MPI_Comm comm);
  void exchange(const Blocks& from, const Blocks& to, MPI_Comm comm);
  void gather_from_neighbors(const void* from, int count, MPI_Datatype type, const Blocks& to, MPI_Comm comm);
  void exchange_with_neighbors(const Blocks& from, const Blocks& to, MPI_Comm comm);

  /// In ascending order.
  std::vector<KbudgetMpiBuffer> take();

 private:
  enum class Use : std::uint8_t { read, write, write_part };

  void add(Use use, std::uintptr_t first, std::int64_t count, MPI_Datatype type);
  void add(Use use, const void* first, std::int64_t count, MPI_Datatype type);
  void add(Use use, const Blocks& blocks, const std::vector<int>& peers);

  std::vector<KbudgetMpiBuffer> buffers_;
};

}  // namespace kbudget::detail
