#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "simulated_gpu/tracking/range_map.hpp"
#include "simulated_gpu/tracking/use.hpp"

namespace kbudget::detail {

/// Learns whether a write was wasted. It is called at most once, and is destroyed as soon as the answer is known.
using WasteListener = std::function<void(Waste)>;

/// Copies, fills and initializations of which nothing has been read yet. One is wasted when its last byte is lost.
class UnreadWrites {
 public:
  /// A write that falls into more parts counts as needed, since following it would take more memory than it has.
  static constexpr std::size_t most_parts = std::size_t{1} << 17U;

  /// `bytes` replace whatever they held.
  void add(const ByteSet& bytes, WasteListener listener);
  /// Each write that still has one of `bytes` was needed.
  void read(const ByteSet& bytes);
  void lose(const ByteSet& bytes, Waste how);

  /// Whether `address` is unread. Narrows `around` to where the answer holds.
  bool holds(Address address, ByteRange& around) const;
  [[nodiscard]] bool overlaps(ByteRange range) const { return parts_.first_in(range) != nullptr; }
  [[nodiscard]] std::size_t size() const { return parts_.size(); }

 private:
  struct Write {
    ByteRange bounds;
    std::size_t parts = 0;
    bool is_partly_overwritten = false;
    WasteListener listener;
  };
  using Parts = RangeMap<std::shared_ptr<Write>>;

  [[nodiscard]] std::vector<Parts::Entry> parts_in(const ByteSet& bytes) const;
  void insert(const ByteSet& bytes, const std::shared_ptr<Write>& write);

  void drop(Write& write);

  Parts parts_;
};

}  // namespace kbudget::detail
