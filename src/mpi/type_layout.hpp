#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace kbudget::detail {

/// The bytes that one element of a datatype covers, as offsets from its address.
struct TypeLayout {
  struct Piece {
    std::int64_t begin;
    std::int64_t end;

    friend bool operator==(Piece a, Piece b) { return a.begin == b.begin && a.end == b.end; }
  };

  std::vector<Piece> pieces;      ///< Ascending, and apart from each other.
  std::int64_t stride = 0;        ///< From one element to the next.
  bool has_unknown_gaps = false;  ///< A part of it cannot be decoded, so the pieces cover too much.

  /// The pieces of `count` elements, likewise ascending and apart.
  [[nodiscard]] std::vector<Piece> pieces_of(std::int64_t count) const;
};

/// Its cost follows the number of pieces, however far apart they are. That of a derived type is kept with the type.
std::shared_ptr<const TypeLayout> layout_of(MPI_Datatype type);

}  // namespace kbudget::detail
