#include "core/row_selector.hpp"

#include <array>

#include "core/kokkos_names.hpp"
#include "core/stable_label.hpp"
#include "core/text.hpp"

namespace kbudget::detail {

std::optional<Query> selector_of_row(const Table& table, RowIndex row) {
  // In the order of `Kind`.
  constexpr std::array subjects = {Subject::copies,      Subject::fills,   Subject::fences, Subject::kernels,
                                   Subject::allocations, Subject::regions, Subject::marks,  Subject::mpi_calls};
  const Event& event = table.event(row);
  if (event.kind > Kind::mpi_call) return std::nullopt;
  Query query{subjects[static_cast<std::size_t>(event.kind)]};
  const std::string label = stable_label(event.label);
  if (event.kind == Kind::fence) query = query.with({event.is_global_fence() ? Test::global : Test::instance});
  if (event.kind == Kind::copy) {
    query = query.with({event.crosses_spaces() ? Test::cross_space : Test::same_space})
                .with({Test::views, {label, event.source_label}});
  } else if (label == "<type>" &&
             (event.kind == Kind::fence || event.kind == Kind::kernel || event.kind == Kind::allocation)) {
    query = query.with({is_implied(event) ? Test::implied : Test::user}).with({Test::like, {label}});
  } else {
    query = query.with({label == "<type>" || contains(label, "#") ? Test::like : Test::named, {label}});
  }
  return query.with({Test::at, table.path(event.region)});
}

bool is_recorded(const Event& event) { return event.kind <= Kind::mpi_call && !is_implied(event); }

}  // namespace kbudget::detail
