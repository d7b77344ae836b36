#pragma once

#include <cstddef>

#include "sanitizer/checker.hpp"

namespace kbudget::detail {

/// Notices when code without hooks, such as BLAS, reads a write to a host View, so that it is not called wasted.
class UnseenReads {
 public:
  /// For after a copy, fill or initialization. It does nothing unless `bytes` are an unread part of a host View.
  void watch(ByteRange bytes, Checker& checker);
  /// Must come before anything but a read touches `bytes`. Tells the checker of reads that it missed there.
  void settle(const ByteMap& bytes, Checker& checker);
  /// The same, before the memory is freed.
  void release(ByteRange range, Checker& checker);
  /// A child would share the watched pages with its parent, and may read any of them.
  void prepare_fork(Checker& checker);

  /// Whether `settle` has anything to do at `address`. Narrows `around` to where the answer holds.
  bool holds(Address address, ByteRange& around) const;
  [[nodiscard]] bool overlaps(ByteRange range) const { return watches_.first_in(range) != nullptr; }

  /// Whether some bytes could not be watched, and so were taken as read.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

  /// Whether one more host View may get whole pages. Each can become a mapping, and a process has 65,530 at most.
  [[nodiscard]] bool may_pad_view() const { return padded_views_ < 16384; }
  void add_padded_view() { ++padded_views_; }

 private:
  void settle(ByteRange range, Checker& checker);

  RangeMap<ByteRange> watches_;  ///< The written bytes, by their pages.
  ByteMap shared_pages_;
  std::size_t padded_views_ = 0;
  bool has_failed_ = false;
};

}  // namespace kbudget::detail
