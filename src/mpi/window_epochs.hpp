#pragma once

#include <mpi.h>

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "mpi/hold.hpp"

namespace kbudget::detail {

struct WindowTarget {
  MPI_Win window;
  int rank;
};

/// The origin buffers of one-sided calls, which belong to MPI until their window is synchronized with their target.
class WindowEpochs {
 public:
  /// Calls that cannot race with each other share a hold, since an epoch may have millions.
  void add(WindowTarget target, const char* call, const std::vector<KbudgetMpiBuffer>& buffers);
  /// For a call that returns a request, which may complete first. Then `forget` it.
  void add(WindowTarget target, Hold hold);
  void forget(WindowTarget target, Hold hold);

  void complete(WindowTarget target);
  void complete(MPI_Win window);

 private:
  struct Epoch {
    std::set<Hold> holds;
    Hold readers;                                           ///< Of the calls that write nothing.
    Hold writers;                                           ///< Of the latest other calls.
    std::map<std::uintptr_t, std::uintptr_t> writers_ends;  ///< Of their buffers, by the beginning.

    [[nodiscard]] bool overlaps_writers(const KbudgetMpiBuffer& buffer) const;
  };

  std::map<MPI_Win, std::map<int, Epoch>> epochs_;
};

}  // namespace kbudget::detail
