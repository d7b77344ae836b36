#include "reports/checksum.hpp"

#include <initializer_list>

#include "util/hash.hpp"

namespace kbudget::detail {
namespace {

template <class... Numbers>
void mix_in(std::uint64_t& hash, Numbers... numbers) {
  ((hash = mix_hash(hash, static_cast<std::uint64_t>(numbers))), ...);
}

std::uint64_t hash_of(const std::string& name, const Visits& visits) {
  std::uint64_t hash = hash_text(name);
  mix_in(hash, visits.count);
  for (const Measure measure : both_measures) {
    if (visits.too_varied[measure]) continue;
    for (const VisitGroup& group : visits.groups[measure]) {
      mix_in(hash, group.times, group.last, group.adds_to);
      for (const Cell& cell : group.cells) mix_in(hash, cell.row, cell.value);
    }
  }
  return scramble(hash);
}

}  // namespace

std::string checksum_of(const Table& table) {
  std::uint64_t hash = 0;
  for (const auto& [event, totals] : table.rows()) {
    mix_in(hash, hash_text(kinds[event.kind].name), event.region, event.instance, event.self_copy,
           event.needless_or_unfenced, totals.count, totals.bytes, totals.unplaced_count);
    for (const std::string* text : {&event.label, &event.space, &event.source_label, &event.source_space}) {
      mix_in(hash, hash_text(*text));
    }
    if (event.waste != Waste::none) mix_in(hash, event.waste);
    if (event.hazard) mix_in(hash, event.hazard->kind);
  }
  for (const std::string& fault : table.run.faults) mix_in(hash, hash_text(fault));
  for (const std::string& region : table.run.open_regions) mix_in(hash, hash_text(region));
  for (const auto& [name, visits] : table.visits) hash += hash_of(name, visits);
  return std::to_string(hash);
}

}  // namespace kbudget::detail
