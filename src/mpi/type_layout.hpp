#pragma once

#include <mpi.h>

#include <cstdint>
#include <vector>

namespace kbudget::detail {

/// The bytes that one element of a datatype covers, as offsets from its address.
struct TypeLayout {
  struct Piece {
    std::int64_t begin;
    std::int64_t end;
  };

  std::vector<Piece> pieces;
  std::int64_t stride = 0;        ///< From one element to the next.
  bool has_unknown_gaps = false;  ///< It spans too much to be mapped, so its one piece is only its bounds.
};

/// `type` must be committed. A layout with gaps is worked out once and kept with the type.
TypeLayout layout_of(MPI_Datatype type);

}  // namespace kbudget::detail
