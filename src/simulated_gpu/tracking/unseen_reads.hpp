#pragma once

#include <array>
#include <cstdint>

#include "simulated_gpu/tracking/tracker.hpp"

namespace kbudget::detail {

/// Notices when code without hooks, such as BLAS, reads a copy in a host View, so that the copy is not called wasted.
class UnseenReads {
 public:
  /// For after a copy. It does nothing unless `bytes` are an unread part of a host View.
  void watch(ByteRange bytes, const Tracker& tracker);
  /// Must come before anything but a read touches `bytes`. Tells the tracker of reads that it missed there.
  void settle(const ByteSet& bytes, Tracker& tracker);
  /// The same, before the memory is freed.
  void release(ByteRange range, Tracker& tracker);

  /// Whether `settle` has anything to do at `address`. Narrows `around` to where the answer holds.
  bool holds(Address address, ByteRange& around) const;

 private:
  static constexpr std::size_t always_watched_bytes = std::size_t{16} * 1024;

  struct Watch {
    ByteRange bytes;
    std::size_t label_class;
  };

  RangeMap<Watch> watches_;  ///< By their pages.
  ByteSet shared_pages_;
  /// By a hash of the label. Watching makes a large copy several times as slow, so it ends once the hooks see the
  /// reads.
  std::array<std::uint8_t, 4096> seen_reads_in_a_row_{};
};

}  // namespace kbudget::detail
