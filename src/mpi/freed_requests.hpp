#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "mpi/hold.hpp"

namespace kbudget::detail {

/// The buffers of requests that were freed while active. Only another process can tell that such a request is done,
/// and it may do so through a third. So they stay with MPI until this process has received anything from any.
class FreedRequests {
 public:
  /// Beyond it the oldest is released, which can hide a race but not invent one.
  static constexpr std::size_t most_kept = 1024;

  [[nodiscard]] std::uint64_t receipts() const { return receipts_; }

  /// `receipts_at_start` is what `receipts()` was when the request started.
  void add(Hold hold, std::uint64_t receipts_at_start) {
    if (receipts_at_start != receipts_) {
      hold.release();
      return;
    }
    holds_.push_back(hold);
    if (holds_.size() > most_kept) release_oldest();
  }

  /// A receive or a synchronization has completed.
  void note_receipt() {
    ++receipts_;
    while (!holds_.empty()) release_oldest();
  }

 private:
  void release_oldest() {
    holds_.front().release();
    holds_.pop_front();
  }

  std::uint64_t receipts_ = 0;
  std::deque<Hold> holds_;
};

}  // namespace kbudget::detail
