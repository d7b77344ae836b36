#include "mpi/type_contents.hpp"

namespace kbudget::detail {
namespace {

struct Envelope {
#if MPI_VERSION >= 4
  using Count = MPI_Count;
#else
  using Count = int;
#endif

  Count integers = 0;
  Count addresses = 0;
  Count large_counts = 0;
  Count types = 0;
  int combiner = MPI_COMBINER_NAMED;
};

Envelope envelope_of(MPI_Datatype type) {
  Envelope it;
#if MPI_VERSION >= 4
  PMPI_Type_get_envelope_c(type, &it.integers, &it.addresses, &it.large_counts, &it.types, &it.combiner);
#else
  PMPI_Type_get_envelope(type, &it.integers, &it.addresses, &it.types, &it.combiner);
#endif
  return it;
}

int integers_before_large_counts(int combiner) {
  if (combiner == MPI_COMBINER_SUBARRAY) return 1;
  return combiner == MPI_COMBINER_DARRAY ? 3 : 0;
}

}  // namespace

bool is_predefined(MPI_Datatype type) {
  const Envelope envelope = envelope_of(type);
#if MPI_VERSION > 4 || (MPI_VERSION == 4 && MPI_SUBVERSION >= 1)
  if (envelope.combiner == MPI_COMBINER_VALUE_INDEX) return true;
#endif
  return envelope.combiner == MPI_COMBINER_NAMED || envelope.combiner == MPI_COMBINER_F90_REAL ||
         envelope.combiner == MPI_COMBINER_F90_COMPLEX || envelope.combiner == MPI_COMBINER_F90_INTEGER;
}

TypeContents::TypeContents(MPI_Datatype type) {
  const Envelope envelope = envelope_of(type);
  combiner_ = envelope.combiner;
  std::vector<int> integers(static_cast<std::size_t>(envelope.integers));
  std::vector<MPI_Aint> addresses(static_cast<std::size_t>(envelope.addresses));
  std::vector<MPI_Count> large_counts(static_cast<std::size_t>(envelope.large_counts));
  types_.resize(static_cast<std::size_t>(envelope.types));
#if MPI_VERSION >= 4
  PMPI_Type_get_contents_c(type, envelope.integers, envelope.addresses, envelope.large_counts, envelope.types,
                           integers.data(), addresses.data(), large_counts.data(), types_.data());
#else
  PMPI_Type_get_contents(type, envelope.integers, envelope.addresses, envelope.types, integers.data(), addresses.data(),
                         types_.data());
#endif
  numbers_.assign(integers.begin(), integers.end());
  numbers_.insert(numbers_.begin() + integers_before_large_counts(combiner_), large_counts.begin(), large_counts.end());
  numbers_.insert(numbers_.end(), addresses.begin(), addresses.end());
}

TypeContents::~TypeContents() {
  for (MPI_Datatype& part : types_) {
    if (!is_predefined(part)) PMPI_Type_free(&part);
  }
}

}  // namespace kbudget::detail
