#pragma once

#include <mpi.h>

#include <vector>

#include "mpi/call_buffers.hpp"

namespace kbudget::detail {

/// Tells the simulated GPU's tracking of one MPI call: its buffers, and the requests that it starts and ends.
/// Describe the call, `begin` it, make it, and `end` it.
class TrackedCall : public CallBuffers {
 public:
  /// Which of the requests a wait or test has completed. All, if it has no pointer.
  struct Completion {
    const int* flag = nullptr;     ///< None if it is 0.
    const int* indices = nullptr;  ///< These.
    const int* count = nullptr;    ///< Of `indices`; 1 if null.
  };

  explicit TrackedCall(const KbudgetSanitizer& tracking);
  TrackedCall(const TrackedCall&) = delete;
  TrackedCall& operator=(const TrackedCall&) = delete;
  ~TrackedCall();

  /// The call returns a request, which holds the buffers.
  void make_request(const MPI_Request* request) { made_ = request; }
  /// The same for a request that holds them only from each start on.
  void make_persistent_request(const MPI_Request* request);
  void start(int count, const MPI_Request* requests);
  void complete(int count, const MPI_Request* requests, Completion completion);
  void free_request(const MPI_Request* request);
  void expose(const void* first, MPI_Aint bytes) const;

  void begin(const char* name);
  void end(bool has_succeeded);

 private:
  const KbudgetSanitizer& tracking_;
  const MPI_Request* made_ = nullptr;
  bool is_persistent_ = false;
  std::uint64_t id_ = 0;
  std::vector<MPI_Request> started_;
  const MPI_Request* awaited_ = nullptr;
  std::vector<MPI_Request> awaited_handles_;  ///< As they were before the call.
  Completion completion_;
  bool frees_ = false;
};

}  // namespace kbudget::detail
