#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "budget_file/record.hpp"
#include "compare/expectation.hpp"

namespace kbudget::detail {

/// The recorded configurations that are most like `run`: by their device, then tags, number of ranks, backend and
/// release. That is `run` itself if it is recorded.
std::vector<const RecordedConfiguration*> nearest_configurations(const TestRecord& record, const Configuration& run);

/// What a record asks of each rank of a run: the rows that are the same in all of some recorded configurations.
class RecordExpectations {
 public:
  /// `references` are among those of `record`, which must outlive this.
  RecordExpectations(const TestRecord& record, std::vector<const RecordedConfiguration*> references,
                     const Configuration& run);

  const Expectation& operator()(std::int64_t rank);

  /// Those of the run's `Dependence`s on which it is unlike the references, and which are therefore not checked.
  [[nodiscard]] unsigned unlike_in() const { return unlike_in_; }
  /// Whether some row was left unchecked for a rank, because the references differ in it.
  [[nodiscard]] bool left_out_differences() const { return left_out_differences_; }

  /// Checks rows whatever they depend on, to show all that differs.
  void check_all() { checks_all_ = true; }

 private:
  enum class Coverage : std::uint8_t { none, some, all };

  const TestRecord& record_;
  std::vector<const RecordedConfiguration*> references_;
  std::int64_t ranks_;
  bool left_out_differences_ = false;
  bool checks_all_ = false;
  unsigned unlike_in_ = 0;
  unsigned observed_ = ~0U;
  std::vector<std::vector<NumberSet>> ranks_of_section_;  ///< In each reference.
  std::map<std::vector<Coverage>, Expectation> by_coverage_;
};

}  // namespace kbudget::detail
