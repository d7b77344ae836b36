#pragma once

#include <mpi.h>

#include <cstdint>
#include <vector>

namespace kbudget::detail {

/// Whether MPI itself defines the type, so that it has no contents.
bool is_predefined(MPI_Datatype type);

/// The arguments of the call that made a derived datatype, whether that was a large-count call or not.
class TypeContents {
 public:
  explicit TypeContents(MPI_Datatype type);
  TypeContents(const TypeContents&) = delete;
  TypeContents& operator=(const TypeContents&) = delete;
  ~TypeContents();

  [[nodiscard]] int combiner() const { return combiner_; }
  /// Counts, displacements and other integers, in the order of the call's parameters.
  [[nodiscard]] std::int64_t number(std::int64_t index) const { return numbers_[static_cast<std::size_t>(index)]; }
  /// Valid as long as this object.
  [[nodiscard]] MPI_Datatype type(std::int64_t index) const { return types_[static_cast<std::size_t>(index)]; }

 private:
  int combiner_;
  std::vector<std::int64_t> numbers_;
  std::vector<MPI_Datatype> types_;
};

}  // namespace kbudget::detail
