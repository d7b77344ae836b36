#include "mpi/type_layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <utility>

#include "mpi/message_sizes.hpp"
#include "mpi/type_contents.hpp"

namespace kbudget::detail {
namespace {

using Piece = TypeLayout::Piece;
using SharedLayout = std::shared_ptr<const TypeLayout>;

/// Gathers elements of other layouts into one.
class LayoutBuilder {
 public:
  /// Adds `count` elements, of which the first is at the offset `first`.
  void add(const TypeLayout& element, std::int64_t first, std::int64_t count) {
    if (count <= 0 || element.pieces.empty()) return;
    layout_.has_unknown_gaps |= element.has_unknown_gaps;
    if (element.stride == 0) count = 1;
    const Piece front = element.pieces.front();
    if (element.pieces.size() == 1 && front.end - front.begin >= std::abs(element.stride)) {
      const std::int64_t last = first + ((count - 1) * element.stride);
      layout_.pieces.push_back({std::min(first, last) + front.begin, std::max(first, last) + front.end});
      return;
    }
    for (std::int64_t i = 0; i < count; ++i, first += element.stride) {
      for (const Piece piece : element.pieces) layout_.pieces.push_back({first + piece.begin, first + piece.end});
    }
  }

  TypeLayout finish(std::int64_t stride) && {
    std::vector<Piece>& pieces = layout_.pieces;
    const auto is_lower = [](Piece a, Piece b) { return a.begin < b.begin; };
    if (!std::is_sorted(pieces.begin(), pieces.end(), is_lower)) std::sort(pieces.begin(), pieces.end(), is_lower);
    std::size_t kept = 0;
    for (const Piece piece : pieces) {
      if (kept > 0 && piece.begin <= pieces[kept - 1].end) {
        pieces[kept - 1].end = std::max(pieces[kept - 1].end, piece.end);
      } else {
        pieces[kept++] = piece;
      }
    }
    pieces.resize(kept);
    layout_.stride = stride;
    return std::move(layout_);
  }

 private:
  TypeLayout layout_;
};

TypeLayout repeated(const TypeLayout& element, std::int64_t first, std::int64_t count, std::int64_t stride) {
  LayoutBuilder builder;
  builder.add(element, first, count);
  return std::move(builder).finish(stride);
}

// The numbers are the count, the length of a block, and the stride.
TypeLayout vector_layout(const TypeContents& contents, const TypeLayout& element, std::int64_t unit_bytes) {
  return repeated(repeated(element, 0, contents.number(1), contents.number(2) * unit_bytes), 0, contents.number(0), 0);
}

// The numbers are the count, the lengths of the blocks, and their displacements.
TypeLayout indexed_layout(const TypeContents& contents, const TypeLayout& element, std::int64_t unit_bytes) {
  const std::int64_t count = contents.number(0);
  const bool has_one_length =
      contents.combiner() == MPI_COMBINER_INDEXED_BLOCK || contents.combiner() == MPI_COMBINER_HINDEXED_BLOCK;
  const std::int64_t displacements = has_one_length ? 2 : 1 + count;
  LayoutBuilder builder;
  for (std::int64_t i = 0; i < count; ++i) {
    builder.add(element, contents.number(displacements + i) * unit_bytes, contents.number(has_one_length ? 1 : 1 + i));
  }
  return std::move(builder).finish(0);
}

// The numbers are that of the axes; the sizes, the subsizes and the starts for each; and the order.
TypeLayout subarray_layout(const TypeContents& contents, TypeLayout slice) {
  const std::int64_t axes = contents.number(0);
  const bool is_c_order = contents.number(1 + (3 * axes)) == MPI_ORDER_C;
  for (std::int64_t i = 0; i < axes; ++i) {
    const std::int64_t axis = is_c_order ? axes - 1 - i : i;
    const auto from_list = [&](int list) { return contents.number(1 + (list * axes) + axis); };
    slice = repeated(slice, from_list(2) * slice.stride, from_list(1), from_list(0) * slice.stride);
  }
  return slice;
}

// The numbers are that of the ranks, the rank, and that of the axes; the sizes, the distributions, their arguments
// and the numbers of ranks for each; and the order.
TypeLayout darray_layout(const TypeContents& contents, TypeLayout slice) {
  const std::int64_t axes = contents.number(2);
  const bool is_c_order = contents.number(3 + (4 * axes)) == MPI_ORDER_C;
  const auto from_list = [&](int list, std::int64_t axis) { return contents.number(3 + (list * axes) + axis); };
  for (std::int64_t i = 0; i < axes; ++i) {
    const std::int64_t axis = is_c_order ? axes - 1 - i : i;
    const std::int64_t size = from_list(0, axis);
    const std::int64_t distribution = from_list(1, axis);
    const std::int64_t ranks = distribution == MPI_DISTRIBUTE_NONE ? 1 : from_list(3, axis);
    std::int64_t block = ranks == 1 ? size : from_list(2, axis);
    if (block == MPI_DISTRIBUTE_DFLT_DARG)
      block = distribution == MPI_DISTRIBUTE_CYCLIC ? 1 : (size + ranks - 1) / ranks;
    // The grid of ranks is in C order whatever the array's is.
    std::int64_t place = contents.number(1);
    for (std::int64_t later = axis + 1; later < axes; ++later) place /= from_list(3, later);
    LayoutBuilder builder;
    for (std::int64_t start = (place % ranks) * block; start < size; start += ranks * block) {
      builder.add(slice, start * slice.stride, std::min(block, size - start));
    }
    slice = std::move(builder).finish(size * slice.stride);
  }
  return slice;
}

// NOLINTBEGIN(misc-no-recursion): a datatype is a tree
TypeLayout decode_type(MPI_Datatype type);

// The numbers are those of an indexed type.
TypeLayout struct_layout(const TypeContents& contents) {
  const std::int64_t count = contents.number(0);
  LayoutBuilder builder;
  for (std::int64_t i = 0; i < count; ++i) {
    builder.add(decode_type(contents.type(i)), contents.number(1 + count + i), contents.number(1 + i));
  }
  return std::move(builder).finish(0);
}

// Leaves the stride open. Nothing for a combiner that MPI 3.1 does not have.
std::optional<TypeLayout> derived_layout(const TypeContents& contents) {
  if (contents.combiner() == MPI_COMBINER_STRUCT) return struct_layout(contents);
  TypeLayout element = decode_type(contents.type(0));
  switch (contents.combiner()) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED: return element;
    case MPI_COMBINER_CONTIGUOUS: return repeated(element, 0, contents.number(0), 0);
    case MPI_COMBINER_VECTOR: return vector_layout(contents, element, element.stride);
    case MPI_COMBINER_HVECTOR: return vector_layout(contents, element, 1);
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_INDEXED_BLOCK: return indexed_layout(contents, element, element.stride);
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_HINDEXED_BLOCK: return indexed_layout(contents, element, 1);
    case MPI_COMBINER_SUBARRAY: return subarray_layout(contents, element);
    case MPI_COMBINER_DARRAY: return darray_layout(contents, element);
    default: return std::nullopt;
  }
}

TypeLayout decode_type(MPI_Datatype type) {
  MPI_Aint first = 0;
  MPI_Aint stride = 0;
  PMPI_Type_get_extent(type, &first, &stride);
  const std::int64_t bytes = message_bytes(1, type);
  if (bytes == 0) return {{}, stride};
  if (std::optional<TypeLayout> layout = is_predefined(type) ? std::nullopt : derived_layout(TypeContents(type))) {
    layout->stride = stride;
    return std::move(*layout);
  }
  MPI_Aint span = 0;
  PMPI_Type_get_true_extent(type, &first, &span);
  // The one named type with padding inside.
  if (type == MPI_SHORT_INT) return {{{0, sizeof(short)}, {span - std::int64_t{sizeof(int)}, span}}, stride};
  return {{{first, first + span}}, stride, bytes != span};
}
// NOLINTEND(misc-no-recursion)

int layout_key() {
  static const int key = [] {
    int created = MPI_KEYVAL_INVALID;
    const auto destroy = [](MPI_Datatype /*type*/, int /*key*/, void* layout, void* /*state*/) -> int {
      delete static_cast<SharedLayout*>(layout);
      return MPI_SUCCESS;
    };
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, destroy, &created, nullptr);
    return created;
  }();
  return key;
}

}  // namespace

std::vector<TypeLayout::Piece> TypeLayout::pieces_of(std::int64_t count) const {
  return repeated(*this, 0, count, 0).pieces;
}

std::shared_ptr<const TypeLayout> layout_of(MPI_Datatype type) {
  if (is_predefined(type)) return std::make_shared<const TypeLayout>(decode_type(type));
  // Setting the attribute again would delete it under a thread that has just got it.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  void* kept = nullptr;
  int is_kept = 0;
  PMPI_Type_get_attr(type, layout_key(), static_cast<void*>(&kept), &is_kept);
  if (is_kept != 0) return *static_cast<const SharedLayout*>(kept);
  SharedLayout layout = std::make_shared<const TypeLayout>(decode_type(type));
  PMPI_Type_set_attr(type, layout_key(), new SharedLayout(layout));
  return layout;
}

}  // namespace kbudget::detail
