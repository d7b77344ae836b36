#pragma once

#include <optional>
#include <vector>

#include "sanitizer/checks/repeated_copies.hpp"
#include "sanitizer/checks/unread_writes.hpp"
#include "sanitizer/shadow/allocations.hpp"

namespace kbudget::detail {

/// Gathers the uses that make up a copy, fill or initialization, and hands them to the checks for waste.
class WastedWrites {
 public:
  /// The uses until `end_write` are one write of about `to`. Only a copy has a `from`.
  void begin_write(ByteRange to, ByteRange from, WasteListener listener);
  /// Whether a write has begun, and none of its accesses has been seen.
  [[nodiscard]] bool awaits_accesses() const { return open_write_ && !open_write_->was_seen; }
  /// Returns the bytes that were written.
  ByteMap end_write(const Allocations& allocations);

  void follow(const Use& use);
  void free(ByteRange range);
  /// No write to these bytes is wasted from now on, since others may read them unseen.
  void expose(ByteRange range);

  /// Whether `follow` must see such an access by host code. Narrows `around` to where the answer holds.
  bool concerns_host(Address address, Access access, ByteRange& around) const;
  /// Whether it may concern any access in `range`.
  [[nodiscard]] bool overlaps(ByteRange range) const;
  [[nodiscard]] bool is_exposed(ByteRange range) const { return exposed_.overlaps(range); }
  [[nodiscard]] const ByteMap& unread() const { return unread_.bytes(); }
  [[nodiscard]] bool may_repeat(ByteRange range) const { return repeated_.overlaps(range); }

 private:
  struct OpenWrite {
    ByteRange to;
    ByteRange from;
    bool is_repeat = false;
    bool was_seen = false;
    std::vector<WasteListener> listeners{};
    ByteMap written{};
  };

  UnreadWrites unread_;
  RepeatedCopies repeated_;
  ByteMap exposed_;
  std::optional<OpenWrite> open_write_;
};

}  // namespace kbudget::detail
