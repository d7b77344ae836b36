#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>

namespace kbudget::detail {

enum class Kind : std::uint8_t {
  copy,
  fill,
  fence,
  kernel,
  allocation,
  region,
  mark,
  mpi_call,
  held_at_peak,        ///< Allocations alive when all spaces together held the most.
  held_at_space_peak,  ///< Allocations alive when their own space held the most.
};

using RowIndex = std::uint32_t;
/// The region of events outside all regions.
constexpr RowIndex top_level = std::numeric_limits<RowIndex>::max();

/// All that tells two events apart. Equal events share a row.
struct Event {
  Kind kind = Kind::region;
  bool self_copy = false;  ///< Source and destination are the same memory.
  bool misplaced = false;  ///< A needless fence, or an unfenced MPI call.
  RowIndex region = top_level;
  std::uint32_t backends = 0;  ///< One bit for each; a global fence may have several.
  std::uint32_t device = 0;
  std::uint32_t instance = 0;  ///< 0 for a global fence.
  std::string label;           ///< Of a copy or fill, the destination's; `space` likewise.
  std::string space;
  std::string source_label;
  std::string source_space;
  std::string cause;  ///< Describes what makes it misplaced, or else the copy that a fence belongs to.

  [[nodiscard]] bool is_global_fence() const { return kind == Kind::fence && instance == 0; }
  [[nodiscard]] bool crosses_spaces() const { return kind == Kind::copy && space != source_space; }

  [[nodiscard]] auto fields() const {
    return std::tie(kind, self_copy, misplaced, region, backends, device, instance, label, space, source_label,
                    source_space, cause);
  }
};

/// The event in words, without its region and cause: `"a" (Host) <- "b" (Cuda)`, `global fence "halo"`.
std::string describe(const Event& event);
/// The same with its cause.
std::string describe_with_cause(const Event& event);

}  // namespace kbudget::detail
