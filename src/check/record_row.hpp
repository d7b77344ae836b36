#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "model/hazard.hpp"
#include "util/fields.hpp"
#include "util/shared_value.hpp"
#include "util/traits_table.hpp"

// What a record counts. Unlike a table's rows, these hold nothing that changes from run to run.

namespace kbudget::detail {

enum class Item : std::uint8_t {
  copy,
  transfer,
  upload,
  download,
  mirror_transfer,
  fill,
  global_fence,
  instance_fence,
  kernel,
  allocation,
  region,
  mark,
  mpi_call,
  blocking,
  implied_fences,
  implied_kernels,
  needless_fences,
  unfenced_calls,
  hazard,
  any_hazard,  ///< Version 2 of budget files accepted hazards by their region and View alone.
  wasted,
  left_open,
  unmatched_pops,
  peak,
  runs,
  steps,
  steps_from_kernel,
  steps_between_marks,
};

enum class ItemRole : std::uint8_t {
  call,       ///< A call in the program. A record lists each line of source apart.
  effect,     ///< What comes of those calls. A record sums it for each function.
  whole_run,  ///< A record has it for no region or function.
};

/// What an item's count may change with, although the program does the same. One bit each.
enum Dependence : std::uint8_t {
  on_kokkos_build = 1,  ///< The release, or the backend.
  on_device = 2,        ///< Whether there is one, and which.
  on_rank_count = 4,
  on_observed_mpi = 8,
  on_tracked_memory = 16,
};

struct ItemTraits {
  Item key{};
  std::string_view name{};  ///< In budget files, where it must not change, and in messages.
  int labels = 0;
  ItemRole role = ItemRole::call;
  unsigned depends = 0;
  bool is_ceiling = false;  ///< Less of it always passes.
};

inline constexpr auto items = traits_table<ItemTraits>({
    {Item::copy, "copy", 2, ItemRole::call, on_device},
    {Item::transfer, "transfer", 2, ItemRole::call, on_device},
    {Item::upload, "transfer to device", 2, ItemRole::call, on_device},
    {Item::download, "transfer to host", 2, ItemRole::call, on_device},
    {Item::mirror_transfer, "transfer by create_mirror_view_and_copy", 0, ItemRole::call, on_device},
    {Item::fill, "fill", 1},
    {Item::global_fence, "global fence", 1},
    {Item::instance_fence, "instance fence", 1},
    {Item::kernel, "kernel", 1},
    {Item::allocation, "allocation", 1, ItemRole::call, on_device},
    {Item::region, "region", 1},
    {Item::mark, "mark", 1},
    {Item::mpi_call, "call", 1, ItemRole::call, on_observed_mpi},
    {Item::blocking, "blocking", 0, ItemRole::effect, on_device},
    {Item::implied_fences, "implied fences", 0, ItemRole::effect, on_kokkos_build},
    {Item::implied_kernels, "implied kernels", 0, ItemRole::effect, on_kokkos_build},
    {Item::needless_fences, "needless fences", 0, ItemRole::effect, on_device, true},
    {Item::unfenced_calls, "unfenced MPI calls", 0, ItemRole::effect, on_device | on_observed_mpi, true},
    {Item::hazard, "hazard", 1, ItemRole::whole_run, 0, true},
    {Item::any_hazard, "hazard on", 1, ItemRole::effect, 0, true},
    {Item::wasted, "wasted write to", 1, ItemRole::effect, on_device | on_tracked_memory, true},
    {Item::left_open, "left open", 1, ItemRole::whole_run},
    {Item::unmatched_pops, "unmatched pops", 0, ItemRole::whole_run},
    {Item::peak, "peak memory", 0, ItemRole::whole_run, on_device | on_rank_count},
    {Item::runs, "runs", 0, ItemRole::whole_run},
    {Item::steps, "steps", 1, ItemRole::whole_run},
    {Item::steps_from_kernel, "steps from kernel", 1, ItemRole::whole_run},
    {Item::steps_between_marks, "steps between marks", 1, ItemRole::whole_run},
});

/// What tells a hazard from others on its View, and stays the same when its lines move.
struct HazardIdentity {
  HazardUses uses;
  std::string function{};  ///< "cg.cpp: solve", or "" if it is unknown; likewise the next.
  std::string earlier_function{};

  static constexpr auto fields() {
    return std::tuple(Field{"uses", &HazardIdentity::uses}, Field{"function", &HazardIdentity::function},
                      Field{"earlier_function", &HazardIdentity::earlier_function});
  }
  bool operator==(const HazardIdentity& other) const { return tie_fields(*this) == tie_fields(other); }
  bool operator<(const HazardIdentity& other) const { return tie_fields(*this) < tie_fields(other); }
};

struct RowKey {
  std::vector<std::string> path;  ///< This and the labels are stable ones.
  Item item = Item::copy;
  std::string label{};
  std::string source_label{};
  bool is_size = false;                  ///< Then its total is the mean size of one of these, in bytes.
  SharedValue<HazardIdentity> hazard{};  ///< For `Item::hazard`.

  static constexpr auto fields() {
    return std::tuple(Field{"region", &RowKey::path}, Field{"item", &RowKey::item}, Field{"label", &RowKey::label},
                      Field{"source_label", &RowKey::source_label}, Field{"is_size", &RowKey::is_size},
                      Field{"hazard", &RowKey::hazard});
  }
  bool operator<(const RowKey& other) const;
  bool operator==(const RowKey& other) const { return tie_fields(*this) == tie_fields(other); }

  [[nodiscard]] const ItemTraits& traits() const { return items[item]; }
  [[nodiscard]] bool is_step_count() const {
    return item == Item::steps || item == Item::steps_from_kernel || item == Item::steps_between_marks;
  }
  [[nodiscard]] bool is_hazard() const { return item == Item::hazard || item == Item::any_hazard; }
  [[nodiscard]] unsigned depends() const;
  /// `copy "a" <- "b"`, without the region.
  [[nodiscard]] std::string text() const;
  /// For a hazard, that and its uses.
  [[nodiscard]] std::string hazard_text() const;
};

struct Amount {
  std::int64_t total = 0;
  /// In a record by step, how many steps had each count but 0. The rest of the total lies outside the steps.
  std::map<std::int64_t, std::int64_t> steps_by_count{};
  std::int64_t places = 0;  ///< For a hazard, how many pairs of lines it has.

  static constexpr auto fields() {
    return std::tuple(Field{"total", &Amount::total}, Field{"steps_by_count", &Amount::steps_by_count},
                      Field{"places", &Amount::places});
  }
  bool operator<(const Amount& other) const { return tie_fields(*this) < tie_fields(other); }
  bool operator==(const Amount& other) const { return tie_fields(*this) == tie_fields(other); }

  [[nodiscard]] std::int64_t outside_steps() const;
};

}  // namespace kbudget::detail
