#include "compare/event_items.hpp"

#include "model/kokkos_names.hpp"
#include "model/stable_label.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

RowKey labelled(Item item, const Event& event) {
  return {{}, item, stable_label(event.label), items[item].labels > 1 ? stable_label(event.source_label) : ""};
}

RowKey item_of_hazard(const Event& event) {
  HazardUses uses = event.hazard ? *event.hazard : HazardUses();
  for (HazardUse* use : {&uses.use, &uses.earlier}) use->label = stable_label(use->label);
  RowKey key = labelled(Item::hazard, event);
  key.hazard = SharedValue(HazardIdentity{uses});
  return key;
}

Item item_of_copy(const Event& copy) {
  if (moves_to_device(copy)) return Item::upload;
  if (moves_to_host(copy)) return Item::download;
  return is_mirror_transfer(copy) ? Item::transfer : Item::copy;
}

std::vector<RowKey> items_of_fence(const Event& fence) {
  if (is_mirror_transfer(fence)) return {{{}, Item::mirror_transfer}};
  if (is_implied(fence)) {
    // Which of these a host build has depends on its number of threads, and on the order in which tests run.
    if (is_particular_to_host_build(fence.label)) return {};
    std::vector<RowKey> rows = {{{}, Item::implied_fences}};
    if (starts_blocking_copy(fence)) rows.push_back({{}, Item::blocking});
    return rows;
  }
  std::vector<RowKey> rows = {labelled(fence.is_global_fence() ? Item::global_fence : Item::instance_fence, fence)};
  if (is_unnamed_fence(fence.label)) rows[0].label.clear();
  if (fence.needless_or_unfenced) rows.push_back({{}, Item::needless_fences});
  return rows;
}

std::vector<RowKey> items_but_waste(const Event& event) {
  switch (event.kind) {
    case Kind::copy: return {labelled(item_of_copy(event), event)};
    case Kind::fill: return {labelled(Item::fill, event)};
    case Kind::fence: return items_of_fence(event);
    case Kind::region: return {labelled(Item::region, event)};
    case Kind::mark: return {labelled(Item::mark, event)};
    case Kind::hazard: return {item_of_hazard(event)};
    case Kind::kernel:
      if (!is_implied(event)) return {labelled(Item::kernel, event)};
      // A host copy is a kernel only where there are several threads.
      if (starts_with(event.label, "Kokkos::Impl::host_space_deepcopy")) return {};
      return {{{}, Item::implied_kernels}};
    case Kind::allocation:
      if (is_implied(event)) return {};
      return {labelled(Item::allocation, event)};
    case Kind::mpi_call:
      if (event.label == "MPI_Waitsome") return {};  // How many it takes depends on timing.
      if (event.needless_or_unfenced) return {labelled(Item::mpi_call, event), {{}, Item::unfenced_calls}};
      return {labelled(Item::mpi_call, event)};
    case Kind::held_at_peak:
      if (is_implied(event)) return {};
      return {{{}, Item::peak, "", "", true}};
    default: return {};
  }
}

}  // namespace

std::vector<RowKey> items_of(const Event& event) {
  std::vector<RowKey> rows = items_but_waste(event);
  if (event.waste != Waste::none) rows.push_back(labelled(Item::wasted, event));
  return rows;
}

std::optional<Event> example_of(const RowKey& row) {
  Event event;
  event.label = row.label;
  event.source_label = row.source_label;
  event.space = row.item == Item::upload ? "Device" : "Host";
  event.source_space = row.item == Item::download ? "Device" : "Host";
  event.self_copy = row.item == Item::transfer;
  event.instance = row.item == Item::instance_fence ? 1 : 0;
  event.needless_or_unfenced = row.item == Item::needless_fences || row.item == Item::unfenced_calls;
  if (row.item == Item::implied_fences || row.item == Item::implied_kernels) event.label = "Kokkos::";
  if (row.item == Item::mirror_transfer) event.label = mirror_and_copy_fence;
  if (row.item == Item::wasted) event.waste = Waste::overwritten;
  if (row.is_hazard()) {
    event.kind = Kind::hazard;
    event.hazard = SharedValue(row.hazard ? row.hazard->uses : HazardUses());
    return event;
  }
  for (const KindTraits& kind : kinds) {
    event.kind = kind.key;
    for (const RowKey& key : items_of(event)) {
      if (key.item == row.item) return event;
    }
  }
  return std::nullopt;
}

}  // namespace kbudget::detail
