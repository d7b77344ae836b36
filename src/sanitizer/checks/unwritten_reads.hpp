#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sanitizer/shadow/byte_map.hpp"
#include "sanitizer/shadow/cell.hpp"
#include "sanitizer/shadow/places.hpp"

namespace kbudget::detail {

/// Tells whether one thread uses the unwritten bytes that it reads, or only moves them.
///
/// A hook comes before its access and has no value, so each store is looked at once it is done. If it holds the poison,
/// it has moved the latest such read. A read that is never moved is a use.
class UnwrittenReads {
 public:
  struct Read {
    ByteRange range;
    SharedStack stack;
    Strand strand = 0;
    std::vector<ByteRange> unwritten{};
    bool can_be_use = false;  ///< Not where the unwritten part may be padding.
    std::uint64_t value = 0;  ///< If it has at most 8 bytes.
  };
  /// What has become clear.
  struct Outcome {
    std::vector<Read> used;
    std::vector<ByteRange> moved_to;  ///< These bytes are unwritten from now on.
  };

  /// The parts of `candidates` within `range` that still hold the poison.
  static std::vector<ByteRange> still_unwritten(const ByteMap& candidates, ByteRange range);

  /// `has_numbers` tells that a load of any unwritten part counts.
  void read(Read read, bool has_numbers, Outcome& outcome);
  /// Before each store to memory other than the thread's stack, while it `is_waiting`.
  void write(ByteRange range, Outcome& outcome);
  /// Looks at the last store. Unless that `is_done`, it may look again later.
  void look_at_write(bool is_done, Outcome& outcome);
  /// For when the thread can store no more of what it has read.
  void finish(Outcome& outcome);

  [[nodiscard]] bool is_waiting() const { return !reads_.empty() || last_moved_; }
  [[nodiscard]] ByteRange last_write() const { return write_; }
  void forget_write() { write_ = {}; }

 private:
  bool match_write(Outcome& outcome);

  std::vector<Read> reads_;
  std::optional<Read> last_moved_;  ///< It may be used as well.
  ByteRange write_;
};

}  // namespace kbudget::detail
