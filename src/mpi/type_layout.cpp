#include "mpi/type_layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "mpi/message_sizes.hpp"

namespace kbudget::detail {
namespace {

// Unpacking ones into zeros shows the pieces, however the type was built.
std::vector<TypeLayout::Piece> find_pieces(MPI_Datatype type, std::int64_t first, std::int64_t span) {
  const std::vector<char> ones(static_cast<std::size_t>(message_bytes(1, type)), 1);
  // Unlike a vector's, these pages take no memory until they are written.
  const std::unique_ptr<char, void (*)(void*)> map(static_cast<char*>(std::calloc(static_cast<std::size_t>(span), 1)),
                                                   std::free);
  if (!map) return {};
  int position = 0;
  PMPI_Unpack(ones.data(), static_cast<int>(ones.size()), &position, map.get() - first, 1, type, MPI_COMM_SELF);
  std::vector<TypeLayout::Piece> pieces;
  char* const end = map.get() + span;
  for (char* at = std::find(map.get(), end, char{1}); at != end; at = std::find(at, end, char{1})) {
    const std::int64_t begin = first + (at - map.get());
    at = std::find(at, end, char{0});
    pieces.push_back({begin, first + (at - map.get())});
  }
  return pieces;
}

int layout_key() {
  static const int key = [] {
    int created = MPI_KEYVAL_INVALID;
    const auto destroy = [](MPI_Datatype /*type*/, int /*key*/, void* layout, void* /*state*/) -> int {
      delete static_cast<TypeLayout*>(layout);
      return MPI_SUCCESS;
    };
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, destroy, &created, nullptr);
    return created;
  }();
  return key;
}

}  // namespace

TypeLayout layout_of(MPI_Datatype type) {
  MPI_Aint first = 0;
  MPI_Aint stride = 0;
  MPI_Aint span = 0;
  PMPI_Type_get_extent(type, &first, &stride);
  PMPI_Type_get_true_extent(type, &first, &span);
  TypeLayout layout{{{first, first + span}}, stride, false};
  const std::int64_t bytes = message_bytes(1, type);
  if (bytes == span) return layout;

  void* kept = nullptr;
  int is_kept = 0;
  PMPI_Type_get_attr(type, layout_key(), static_cast<void*>(&kept), &is_kept);
  if (is_kept != 0) return *static_cast<const TypeLayout*>(kept);
  constexpr std::int64_t widest = std::int64_t{1} << 30U;
  std::vector<TypeLayout::Piece> pieces;
  if (std::max<std::int64_t>(span, bytes) <= widest) pieces = find_pieces(type, first, span);
  layout.has_unknown_gaps = pieces.empty();
  if (!pieces.empty()) layout.pieces = std::move(pieces);
  PMPI_Type_set_attr(type, layout_key(), new TypeLayout(layout));
  return layout;
}

}  // namespace kbudget::detail
