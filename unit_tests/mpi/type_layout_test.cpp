#include "mpi/type_layout.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <random>
#include <type_traits>
#include <vector>

namespace {

using kbudget::detail::layout_of;
using Pieces = std::vector<kbudget::detail::TypeLayout::Piece>;

/// What MPI itself writes when it unpacks `count` elements.
Pieces unpacked_pieces(MPI_Datatype type, int count) {
  MPI_Aint first = 0;
  MPI_Aint stride = 0;
  MPI_Aint span = 0;
  int bytes = 0;
  MPI_Type_get_extent(type, &first, &stride);
  MPI_Type_get_true_extent(type, &first, &span);
  MPI_Type_size(type, &bytes);
  const MPI_Aint reach = std::abs(first) + span + (count * std::abs(stride)) + 1;
  const std::vector<char> ones(static_cast<std::size_t>(bytes) * count, 1);
  std::vector<char> memory(2 * reach);
  int position = 0;
  if (bytes > 0) MPI_Unpack(ones.data(), bytes * count, &position, &memory[reach], count, type, MPI_COMM_SELF);
  Pieces pieces;
  for (MPI_Aint at = -reach; at < reach; ++at) {
    if (memory[reach + at] == 0) continue;
    if (pieces.empty() || pieces.back().end != at) pieces.push_back({at, at});
    ++pieces.back().end;
  }
  return pieces;
}

constexpr int constructor_count = 12;

// Calls the constructor, or its large-count form if `Count` is that wide.
#if MPI_VERSION >= 4
#define CONSTRUCT(name, ...)                        \
  if constexpr (std::is_same_v<Count, MPI_Count>) { \
    MPI_Type_##name##_c(__VA_ARGS__, &made);        \
  } else {                                          \
    MPI_Type_##name(__VA_ARGS__, &made);            \
  }
#else
#define CONSTRUCT(name, ...) MPI_Type_##name(__VA_ARGS__, &made);
#endif

template <class Count, class Offset>
MPI_Datatype derive(int constructor, MPI_Datatype old, std::mt19937& random) {
  const auto pick = [&](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
  MPI_Aint lower = 0;
  MPI_Aint extent = 0;
  MPI_Type_get_extent(old, &lower, &extent);
  const std::array<Count, 3> lengths{pick(1, 2), pick(0, 2), pick(1, 2)};
  const std::array<Count, 3> places{pick(5, 6), pick(-4, -2), pick(0, 2)};
  const std::array<Offset, 3> offsets{places[0] * extent, places[1] * extent, places[2] * extent};
  const std::array<MPI_Datatype, 3> types{old, MPI_CHAR, old};
  const std::array<Count, 3> sizes{pick(4, 7), pick(3, 5), 3};
  const std::array<Count, 3> subsizes{pick(1, 3), pick(1, 2), pick(1, 3)};
  const std::array<Count, 3> starts{pick(0, 1), pick(0, 1), 0};
  const std::array<int, 3> distributions{MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_NONE};
  const std::array<int, 3> blocks{pick(0, 1) == 0 ? MPI_DISTRIBUTE_DFLT_DARG : 2, MPI_DISTRIBUTE_DFLT_DARG,
                                  MPI_DISTRIBUTE_DFLT_DARG};
  const std::array<int, 3> grid{2, 2, 1};
  const int order = pick(0, 1) == 0 ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  MPI_Datatype made = MPI_DATATYPE_NULL;
  switch (constructor) {
    case 0: CONSTRUCT(contiguous, pick(1, 3), old) break;
    case 1: CONSTRUCT(vector, 3, lengths[0], pick(2, 3) * (pick(0, 1) == 0 ? 1 : -1), old) break;
    case 2: CONSTRUCT(create_hvector, 2, lengths[0], (2 * extent) + pick(0, 5), old) break;
    case 3: CONSTRUCT(indexed, 3, lengths.data(), places.data(), old) break;
    case 4: CONSTRUCT(create_hindexed, 3, lengths.data(), offsets.data(), old) break;
    case 5: CONSTRUCT(create_indexed_block, 3, lengths[0], places.data(), old) break;
    case 6: CONSTRUCT(create_hindexed_block, 3, lengths[0], offsets.data(), old) break;
    case 7: CONSTRUCT(create_struct, 3, lengths.data(), offsets.data(), types.data()) break;
    case 8: CONSTRUCT(create_subarray, 3, sizes.data(), subsizes.data(), starts.data(), order, old) break;
    case 9:
      CONSTRUCT(create_darray, 4, pick(0, 3), 3, sizes.data(), distributions.data(), blocks.data(), grid.data(), order,
                old)
      break;
    case 10: CONSTRUCT(create_resized, old, lower - pick(0, 3), extent + pick(3, 9)) break;
    default: MPI_Type_dup(old, &made);
  }
  return made;
}

#undef CONSTRUCT

template <class Count, class Offset>
void expect_each_pair_of_constructors_decoded() {
  std::mt19937 random(1);
  for (int pair = 0; pair < constructor_count * constructor_count; ++pair) {
    for (MPI_Datatype named : {MPI_INT, MPI_SHORT_INT, MPI_DOUBLE_INT}) {
      MPI_Datatype inner = derive<Count, Offset>(pair / constructor_count, named, random);
      MPI_Datatype outer = derive<Count, Offset>(pair % constructor_count, inner, random);
      MPI_Type_free(&inner);
      MPI_Type_commit(&outer);
      EXPECT_FALSE(layout_of(outer)->has_unknown_gaps);
      EXPECT_TRUE(layout_of(outer)->pieces_of(2) == unpacked_pieces(outer, 2))
          << "constructor " << pair % constructor_count << " of " << pair / constructor_count;
      MPI_Type_free(&outer);
    }
  }
}

}  // namespace

TEST(TypeLayout, IsWhatMpiUnpacksInto) { expect_each_pair_of_constructors_decoded<int, MPI_Aint>(); }

#if MPI_VERSION >= 4
TEST(TypeLayout, IsThatTooWithLargeCounts) { expect_each_pair_of_constructors_decoded<MPI_Count, MPI_Count>(); }
#endif

TEST(TypeLayout, OfASubarrayOfAHugeArrayHasOnlyItsRows) {
  constexpr std::int64_t side = 1'000'000;
  const std::array<int, 2> sizes{side, side};
  const std::array<int, 2> subsizes{2, side - 1};
  const std::array<int, 2> starts{side - 2, 1};
  MPI_Datatype rows = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(2, sizes.data(), subsizes.data(), starts.data(), MPI_ORDER_C, MPI_CHAR, &rows);
  MPI_Type_commit(&rows);
  const Pieces expected{{((side - 2) * side) + 1, (side - 1) * side}, {((side - 1) * side) + 1, side * side}};
  EXPECT_TRUE(layout_of(rows)->pieces == expected);
  MPI_Type_free(&rows);
}

TEST(TypeLayout, HasAGapEvenIfARepeatMakesUpForItsSize) {
  const std::array<int, 3> places{0, 0, 2};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_indexed_block(3, 1, places.data(), MPI_CHAR, &type);
  MPI_Type_commit(&type);
  EXPECT_TRUE(layout_of(type)->pieces == (Pieces{{0, 1}, {2, 3}}));
  MPI_Type_free(&type);
}
