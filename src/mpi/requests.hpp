#pragma once

#include <mpi.h>

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "mpi/call_buffers.hpp"
#include "mpi/freed_requests.hpp"
#include "mpi/hold.hpp"
#include "mpi/window_epochs.hpp"

namespace kbudget::detail {

/// A request's handle, and the variable that the program passed it in. MPI libraries give one handle to all requests
/// that were done at once, and only the variable tells those apart.
using RequestName = std::pair<MPI_Request, const MPI_Request*>;

/// What an active request does.
struct RequestWork {
  std::vector<Hold> holds;  ///< One, or one for each partition of a receive.
  bool receives = false;
  std::optional<WindowTarget> target{};
  std::uint64_t receipts_at_start = 0;
  bool is_cancelled = false;
};

struct Partitions {
  int count = 0;
  std::int64_t stride_bytes = 0;
};

/// The requests of this process, and the buffers that they hold. Each function takes logarithmic time for a request.
class MpiRequests {
 public:
  MpiRequests(FreedRequests& freed, WindowEpochs& epochs) : freed_(freed), epochs_(epochs) {}

  void add(RequestName name, RequestWork work);
  /// With `partitions`, the `use` is that of the first.
  void add_persistent(MPI_Request handle, BufferUse use, std::optional<Partitions> partitions);
  /// Open MPI may give a persistent request a new handle when it starts.
  void change_handle(MPI_Request from, MPI_Request to);

  void start(const char* call, MPI_Request handle);
  /// A send holds a partition only from here on.
  void mark_ready(const char* call, MPI_Request handle, const std::vector<int>& partitions);
  void mark_arrived(MPI_Request handle, int partition);

  void complete(RequestName name);
  void cancel(RequestName name);
  void free(RequestName name);

 private:
  struct Persistent {
    BufferUse use;
    std::optional<Partitions> partitions;
    std::optional<RequestWork> work{};  ///< While it is active.
  };
  using Active = std::multimap<RequestName, RequestWork>;

  /// The first request with this name, or else with its handle, or else the end.
  Active::iterator find(RequestName name);
  /// Removes those with this name, or else all with its handle.
  std::vector<RequestWork> take(RequestName name);
  void finish(const RequestWork& work);
  void abandon(const RequestWork& work);

  FreedRequests& freed_;
  WindowEpochs& epochs_;
  Active active_;
  std::map<MPI_Request, Persistent> persistent_;
};

}  // namespace kbudget::detail
