#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "counting/sanitizer_interface.hpp"
#include "mpi/message_sizes.hpp"

namespace kbudget::detail {

/// A buffer of a collective call, which has one block for each peer.
class Blocks {
 public:
  /// Equal blocks, one behind the other.
  Blocks(const void* first, std::int64_t count, MPI_Datatype type) : first_(first), counts_(count), type_(type) {}
  /// `starts` counts elements.
  Blocks(const void* first, Integers counts, Integers starts, MPI_Datatype type)
      : first_(first), counts_(counts), starts_(starts), type_(type) {}
  /// `starts` counts bytes.
  Blocks(const void* first, Integers counts, Integers starts, const MPI_Datatype* types)
      : first_(first), counts_(counts), starts_(starts), types_(types) {}

  [[nodiscard]] bool is_in_place() const { return first_ == MPI_IN_PLACE; }

 private:
  friend class CallBuffers;

  const void* first_;
  Integers counts_;
  std::optional<Integers> starts_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  const MPI_Datatype* types_ = nullptr;
};

struct BufferUse {
  std::vector<KbudgetMpiBuffer> buffers;  ///< In ascending order.
  bool receives = false;                  ///< Its completion can tell this process what another has done.
};

/// The bytes of this process that one MPI call reads and writes. Each function is for a family of calls, and looks
/// only at the arguments that count on this rank.
class CallBuffers {
 public:
  void send(const void* from, std::int64_t count, MPI_Datatype type, int peer = 0);
  void send_synchronously(const void* from, std::int64_t count, MPI_Datatype type, int peer);
  void receive(const void* to, std::int64_t count, MPI_Datatype type, int peer = 0);
  /// The origin of a one-sided call, which `MPI_NO_OP` leaves alone.
  void accumulate(const void* from, std::int64_t count, MPI_Datatype type, MPI_Op op, int peer);
  /// Receives no data, but learns how far the peer has come.
  void synchronize(int peer = 0) { use_.receives |= peer != MPI_PROC_NULL; }

  void broadcast(const void* data, std::int64_t count, MPI_Datatype type, int root, MPI_Comm comm);
  void reduce(const void* from, const void* to, std::int64_t count, MPI_Datatype type, int root, MPI_Comm comm);
  void reduce_for_all(const void* from, const void* to, std::int64_t count, MPI_Datatype type, bool has_result = true);
  void reduce_and_scatter(const void* from, const void* to, Integers counts, MPI_Datatype type, MPI_Comm comm);
  void gather(const void* from, std::int64_t count, MPI_Datatype type, const Blocks& to, int root, MPI_Comm comm);
  void scatter(const Blocks& from, const void* to, std::int64_t count, MPI_Datatype type, int root, MPI_Comm comm);
  void gather_for_all(const void* from, std::int64_t count, MPI_Datatype type, const Blocks& to, MPI_Comm comm);
  void exchange(const Blocks& from, const Blocks& to, MPI_Comm comm);
  void gather_from_neighbors(const void* from, std::int64_t count, MPI_Datatype type, const Blocks& to, MPI_Comm comm);
  void exchange_with_neighbors(const Blocks& from, const Blocks& to, MPI_Comm comm);

  void pack(const void* from, std::int64_t count, MPI_Datatype type, const void* to, std::int64_t position,
            std::int64_t bytes);
  void unpack(const void* from, std::int64_t position, std::int64_t bytes, const void* to, std::int64_t count,
              MPI_Datatype type);
  void reduce_locally(const void* from, const void* to, std::int64_t count, MPI_Datatype type);
  void read_file(const void* to, std::int64_t count, MPI_Datatype type);
  void write_file(const void* from, std::int64_t count, MPI_Datatype type);

  /// All that was described since the last call.
  BufferUse take();

 private:
  enum class Use : std::uint8_t { read, write, write_part };

  void add_local(Use use, const void* first, std::int64_t count, MPI_Datatype type, std::int64_t offset = 0);
  /// What these write comes from other processes.
  void add(Use use, const void* first, std::int64_t count, MPI_Datatype type, std::int64_t offset = 0);
  void add(Use use, const Blocks& blocks, const std::vector<int>& peers);

  BufferUse use_;
};

}  // namespace kbudget::detail
