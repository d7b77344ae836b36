#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>

#include "model/backend_set.hpp"
#include "model/hazard.hpp"
#include "util/fields.hpp"
#include "util/shared_value.hpp"
#include "util/traits_table.hpp"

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
  initialization,
  hazard,
};

struct KindTraits {
  Kind key{};
  std::string_view name{};  ///< In JSON.
  bool happens = true;      ///< False for a row that describes a state or another row, and so is no event of its own.
};

inline constexpr auto kinds = traits_table<KindTraits>({
    {Kind::copy, "copy"},
    {Kind::fill, "fill"},
    {Kind::fence, "fence"},
    {Kind::kernel, "kernel"},
    {Kind::allocation, "allocation"},
    {Kind::region, "region"},
    {Kind::mark, "mark"},
    {Kind::mpi_call, "mpi_call"},
    {Kind::held_at_peak, "held_at_peak", false},
    {Kind::held_at_space_peak, "held_at_space_peak", false},
    {Kind::initialization, "initialization", false},
    {Kind::hazard, "hazard"},
});

/// What an event did, without its region, instance and cause: all that a message says of it.
struct Action {
  Kind kind = Kind::region;
  bool self_copy = false;  ///< Then it has no source.
  bool global = false;     ///< Of a fence.
  bool unnamed = false;    ///< Of a fence; then it has no label.
  std::string label{};
  std::string space{};
  std::string source_label{};
  std::string source_space{};
  Waste waste = Waste::none;
  SharedValue<HazardUses> hazard{};

  static constexpr auto fields() {
    return std::tuple(Field{"kind", &Action::kind}, Field{"global", &Action::global}, Field{"label", &Action::label},
                      Field{"unnamed", &Action::unnamed}, Field{"space", &Action::space},
                      Field{"source_label", &Action::source_label}, Field{"source_space", &Action::source_space},
                      Field{"self_copy", &Action::self_copy}, Field{"waste", &Action::waste},
                      Field{"hazard", &Action::hazard});
  }
  bool operator==(const Action& other) const { return tie_fields(*this) == tie_fields(other); }
  bool operator<(const Action& other) const { return tie_fields(*this) < tie_fields(other); }
};

using RowIndex = std::uint32_t;
/// The region of events outside all regions.
constexpr RowIndex top_level = std::numeric_limits<RowIndex>::max();

/// All that tells two events apart. Equal events share a row.
struct Event {
  Kind kind = Kind::region;
  bool self_copy = false;             ///< Source and destination are the same memory.
  bool needless_or_unfenced = false;  ///< A needless fence, or an unfenced MPI call.
  Waste waste = Waste::none;
  RowIndex region = top_level;
  BackendSet backends;  ///< A global fence may have several.
  std::uint32_t device = 0;
  std::uint32_t instance = 0;  ///< 0 for a global fence.
  std::string label;           ///< Of a copy or fill, the destination's; `space` likewise.
  std::string space;
  std::string source_label;
  std::string source_space;
  SharedValue<Action> cause;  ///< What makes it needless or unfenced, or else the copy that a fence belongs to.
  SharedValue<HazardUses> hazard;

  /// A report leaves out a field that has its default value.
  static constexpr auto fields() {
    return std::tuple(Field{"kind", &Event::kind}, Field{"label", &Event::label}, Field{"region", &Event::region},
                      Field{"space", &Event::space}, Field{"source_label", &Event::source_label},
                      Field{"source_space", &Event::source_space}, Field{"cause_event", &Event::cause},
                      Field{"backends", &Event::backends}, Field{"device", &Event::device},
                      Field{"instance", &Event::instance}, Field{"self_copy", &Event::self_copy},
                      Field{"misplaced", &Event::needless_or_unfenced}, Field{"waste", &Event::waste},
                      Field{"hazard", &Event::hazard});
  }

  [[nodiscard]] bool is_global_fence() const { return kind == Kind::fence && instance == 0; }
  [[nodiscard]] bool is_copy_or_fill() const { return kind == Kind::copy || kind == Kind::fill; }
  [[nodiscard]] bool crosses_spaces() const { return kind == Kind::copy && space != source_space; }
  [[nodiscard]] Action action() const;
};

/// `"a" (Host) <- "b" (Cuda)`, `global fence "halo"`.
std::string describe(const Action& action);

}  // namespace kbudget::detail
