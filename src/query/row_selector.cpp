#include "query/row_selector.hpp"

#include <algorithm>

#include "model/kokkos_names.hpp"
#include "model/stable_label.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

std::optional<Query> selector_of_row(const Table& table, RowIndex row) {
  const Event& event = table.event(row);
  if (!kinds[event.kind].happens) return std::nullopt;
  const auto counts_whole_kind = [&](const SelectorTraits& it) {
    return it.event_kinds == set_of(event.kind) && it.narrow == nullptr;
  };
  Query query{std::find_if(selectors.begin(), selectors.end(), counts_whole_kind)->key};
  const std::string label = stable_label(event.label);
  if (event.kind == Kind::fence)
    query = query.with({event.is_global_fence() ? FilterKind::global : FilterKind::instance});
  if (event.kind == Kind::copy) {
    query = query.with({event.crosses_spaces() ? FilterKind::cross_space : FilterKind::same_space})
                .with({FilterKind::views, {label, event.source_label}});
  } else if (label == masked_type &&
             (event.kind == Kind::fence || event.kind == Kind::kernel || event.kind == Kind::allocation)) {
    query = query.with({is_implied(event) ? FilterKind::implied : FilterKind::user}).with({FilterKind::like, {label}});
  } else {
    query = query.with(
        {label != event.label || label == masked_type || contains(label, "#") ? FilterKind::like : FilterKind::named,
         {label}});
  }
  return query.with({FilterKind::at, table.path(event.region)});
}

bool is_recorded(const Event& event) { return kinds[event.kind].happens && !is_implied(event); }

}  // namespace kbudget::detail
