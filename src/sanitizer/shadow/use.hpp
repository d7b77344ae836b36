#pragma once

#include <cstdint>
#include <optional>
#include <tuple>

#include "model/hazard.hpp"
#include "sanitizer/shadow/access.hpp"
#include "sanitizer/shadow/allocations.hpp"

namespace kbudget::detail {

/// Work that runs in order: that of the host, of one instance, or of one MPI request. A CUDA event has no work of its
/// own, and only comes after that of others.
struct Queue {
  enum class Kind : std::uint8_t { host, instance, request, event };

  Kind kind = Kind::host;
  std::uint64_t id = 0;

  friend bool operator==(Queue a, Queue b) { return a.kind == b.kind && a.id == b.id; }
  friend bool operator<(Queue a, Queue b) { return std::tie(a.kind, a.id) < std::tie(b.kind, b.id); }
};

/// The bytes that one use touches, each with the `PlaceId` of its first access. Hazards rest on `reads` and `writes`
/// alone; the rest only rules out false alarms.
struct Footprint {
  ByteMap reads{};  ///< Without the bytes that the use had written itself before.
  ByteMap writes{};
  ByteMap possible_reads{};    ///< As in an MPI datatype whose gaps are unknown.
  ByteMap possible_writes{};   ///< Likewise; also those of `writes` that may keep their value, behind a short message.
  ByteMap possible_results{};  ///< What a kernel may write given other data, such as a flag or a counter.
  ByteMap unwritten{};         ///< Those of `writes` that get bytes which nothing had written.

  [[nodiscard]] const ByteMap& of(Access access) const { return access == Access::read ? reads : writes; }
  [[nodiscard]] ByteMap& of(Access access) { return access == Access::read ? reads : writes; }
};

/// A kernel, a copy, an access by host code or the like. All checks see the same ones, in the same order.
struct Use {
  UseKind kind = UseKind::none;
  Queue queue{};
  Footprint footprint{};
  /// The memory that it cannot reach on a GPU. None for a copy, or for MPI if that is GPU-aware.
  std::optional<Side> out_of_reach{};
  bool only_moves = kind == UseKind::copy;  ///< It stores the one range that it reads, unchanged.
};

}  // namespace kbudget::detail
