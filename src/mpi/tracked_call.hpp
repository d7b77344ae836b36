#pragma once

#include <mpi.h>

#include <functional>
#include <optional>
#include <vector>

#include "mpi/call_buffers.hpp"
#include "mpi/requests.hpp"

namespace kbudget::detail {

/// Tells the simulated GPU's tracking of one MPI call: its buffers, and how long they belong to MPI.
/// Describe the buffers, then say at most once what else the call does; `begin` it, make it, and `end` it.
class TrackedCall : public CallBuffers {
 public:
  TrackedCall(const KbudgetSanitizer& tracking, const char* name);
  TrackedCall(const TrackedCall&) = delete;
  TrackedCall& operator=(const TrackedCall&) = delete;
  ~TrackedCall();

  /// The call polls, and has done nothing if it sets the flag to 0.
  void poll(const int* flag) { flag_ = flag; }

  /// The call returns a request, which holds the buffers. Synchronizing with a `target` releases them too.
  void make_request(const MPI_Request* request, std::optional<WindowTarget> target = {});
  /// The same for a request that holds them only from each start on.
  void make_persistent_request(const MPI_Request* request, std::optional<Partitions> partitions = {});
  /// The buffers are those of the first partition, which has `count` elements.
  void make_partitioned_request(const MPI_Request* request, int partitions, std::int64_t count, MPI_Datatype type);
  void start(int count, const MPI_Request* requests);
  void mark_ready(MPI_Request request, int count, const int* partitions);
  /// Both ends are included.
  void mark_range_ready(MPI_Request request, int first, int last);
  void mark_arrived(MPI_Request request, int partition);
  /// Of all the requests, or of those whose `indices` the call sets: `*index_count` of them, or one.
  void complete(int count, const MPI_Request* requests, const int* indices = nullptr, const int* index_count = nullptr);
  void cancel(const MPI_Request* request);
  void free_request(const MPI_Request* request);

  /// The buffers belong to MPI until the window is synchronized with that rank.
  void access_window(MPI_Win window, int rank);
  /// With all ranks, unless one is given.
  void synchronize_window(MPI_Win window, std::optional<int> rank = {});
  void expose(const void* first, MPI_Aint bytes) const;
  /// `first` is where the call stores the address.
  void expose_allocated(const void* first, MPI_Aint bytes);
  /// The parts of all ranks, since each may write any of them.
  void expose_shared(const MPI_Win* window, MPI_Comm comm);

  /// The buffers belong to MPI until the file's split collective call ends.
  void begin_split_access(MPI_File file);
  void end_split_access(MPI_File file);

  void begin();
  void end(bool has_succeeded);

 private:
  const KbudgetSanitizer& tracking_;
  const char* name_;
  const int* flag_ = nullptr;
  bool receives_on_return_ = false;
  /// Runs under the lock of all that holds buffers. After an error, a program may take the buffers back.
  std::function<void(bool has_succeeded)> at_end_;
};

}  // namespace kbudget::detail
