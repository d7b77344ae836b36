#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <unordered_map>

#include "sanitizer/shadow/use.hpp"

namespace kbudget::detail {

/// Learns whether a write was wasted. It is called at most once, and is destroyed as soon as the answer is known.
using WasteListener = std::function<void(Waste)>;

/// Copies, fills and initializations of which nothing has been read yet. One is wasted when its last byte is lost.
class UnreadWrites {
 public:
  /// `bytes` replace whatever they held.
  void add(const ByteMap& bytes, WasteListener listener);
  /// Each write that still has one of `bytes` was needed.
  void read(const ByteMap& bytes);
  void lose(const ByteMap& bytes, Waste how);

  [[nodiscard]] const ByteMap& bytes() const { return unread_; }

 private:
  struct Write {
    ByteRange bounds;  ///< Of what is left of it.
    WasteListener listener;
    bool is_partly_overwritten = false;
  };

  [[nodiscard]] std::set<ShadowValue> writes_in(const ByteMap& bytes) const;

  ByteMap unread_;  ///< With the number of the write.
  std::unordered_map<ShadowValue, Write> writes_;
  ShadowValue last_number_ = 0;
};

}  // namespace kbudget::detail
