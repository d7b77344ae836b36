#pragma once

#include <vector>

#include "sanitizer/checker.hpp"
#include "sanitizer/checks/bad_indices.hpp"
#include "sanitizer/checks/unwritten_reads.hpp"

namespace kbudget::detail::sanitizer {

/// Follows one host thread for a while after it has read unwritten bytes, or got an element for a bad index. All of it
/// is under the checker's lock.
class HostValues {
 public:
  /// For a read that may be of unwritten bytes. `last_write` is the address of the thread's last store.
  void read(ByteRange range, const void* caller, Address last_write, const Checker& checker);
  void add(BadIndex index) { bad_indices_.add(std::move(index)); }
  /// For each access off the stack while it `is_waiting`, before `read`.
  void follow(ByteRange range, Access access, const void* caller);

  /// Its last store is done.
  void settle_write();
  /// The reads that it has not stored by now are uses.
  void finish();
  [[nodiscard]] bool is_waiting() const { return unwritten_.is_waiting() || bad_indices_.is_waiting(); }
  [[nodiscard]] bool has_news() const {
    return !outcome_.used.empty() || !outcome_.moved_to.empty() || touched_.has_value();
  }
  /// Returns the bytes that have become unwritten.
  ByteMap tell_news(Checker& checker);

 private:
  struct Touched {
    BadIndex index;
    Access access;
    SharedStack stack;
  };

  void drop_write_if_gone();

  UnwrittenReads unwritten_;
  UnwrittenReads::Outcome outcome_;
  int accesses_left_ = 0;
  BadIndices bad_indices_;
  std::optional<Touched> touched_;
};

}  // namespace kbudget::detail::sanitizer
