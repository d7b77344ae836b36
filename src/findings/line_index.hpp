#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "findings/merged_run.hpp"
#include "stacks/source_lines.hpp"

namespace kbudget::detail {

using LineNumber = std::size_t;  ///< A place in `LineIndex::lines()`.

/// The further lines of a hazard. A use that is no kernel is its own launch.
struct HazardLines {
  LineNumber launch = 0;
  std::optional<LineNumber> earlier{};
  std::optional<LineNumber> earlier_launch{};
  HazardExample example{};  ///< Of the first stack that has them.

  bool operator==(const HazardLines& other) const {
    return std::tie(launch, earlier, earlier_launch) == std::tie(other.launch, other.earlier, other.earlier_launch);
  }
};

/// The events of one row that came from one line through the same calls, on all ranks.
struct RowShare {
  RowIndex row = 0;
  const Event* event = nullptr;
  std::string via{};  ///< This and the next are as in `BlamedLine`.
  std::string kokkos_call{};
  HazardLines hazard{};
  std::int64_t count = 0;
  std::int64_t bytes = 0;  ///< This and the time are the row's, split by count.
  std::int64_t time_ns = 0;
  std::int64_t repeats = 0;  ///< The most events that one stack had on one rank. Only a loop makes it more than 1.
  NumberSet ranks{};
};

/// What a line makes a program do, with all that Kokkos does on its behalf.
struct LineCost {
  std::int64_t copies = 0;  ///< Fills too.
  std::int64_t bytes = 0;   ///< Copied, filled, allocated or sent.
  std::int64_t fences = 0;
  std::int64_t kernels = 0;
  std::int64_t allocations = 0;
  std::int64_t mpi_calls = 0;
  std::int64_t time_ns = 0;

  static constexpr auto fields() {
    return std::tuple(Field{"copies", &LineCost::copies}, Field{"size_bytes", &LineCost::bytes},
                      Field{"fences", &LineCost::fences}, Field{"kernels", &LineCost::kernels},
                      Field{"allocations", &LineCost::allocations}, Field{"mpi_calls", &LineCost::mpi_calls},
                      Field{"time_ns", &LineCost::time_ns});
  }
};

struct Line {
  BlamedLine blamed;  ///< If its place is unknown, it stands for a region, and says which.
  std::vector<RowShare> shares{};
  LineCost cost{};
};

/// A run's events by the line of source that caused them. The run must outlive it.
class LineIndex {
 public:
  explicit LineIndex(const MergedRun& run);

  [[nodiscard]] const MergedRun& run() const { return run_; }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
  /// The stack must be one that the run has.
  [[nodiscard]] LineNumber line_of(const Occurrence& event) const;
  /// Likewise.
  [[nodiscard]] const HazardLines& hazard_lines_of(const Occurrence& event) const;
  /// The words for a hazard at `line`. They name that only if both uses are in one kernel, and then not its launch.
  [[nodiscard]] HazardText describe_hazard(const Event& event, LineNumber line, const HazardLines& further) const;
  /// How to get the source lines that are missing.
  [[nodiscard]] const std::set<std::string>& hints() const { return hints_; }

 private:
  struct Resolved {
    LineNumber line;
    std::string via;
    std::string kokkos_call;
    HazardLines hazard{};
  };

  const Resolved& resolve(const Occurrence& event);
  Resolved find_line(const CallStack* stack, RowIndex region);
  [[nodiscard]] std::pair<std::uint64_t, RowIndex> key_of(const Occurrence& event) const;
  void add_row(RowIndex row);

  const MergedRun& run_;
  std::vector<Line> lines_;
  std::map<std::tuple<std::string, std::string>, LineNumber> by_place_;
  std::map<std::pair<std::uint64_t, RowIndex>, Resolved> resolved_;  ///< By stack, and region or hazard.
  std::unordered_map<std::uint64_t, BlamedLine> blamed_lines_;       ///< By stack.
  std::set<std::string> hints_;
};

}  // namespace kbudget::detail
