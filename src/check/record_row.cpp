#include "check/record_row.hpp"

#include "model/table.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

// By the fields in their order. A tuple would compare each text twice, and this is most of the time of a large check.
bool RowKey::operator<(const RowKey& other) const {
  for (std::size_t i = 0; i < std::min(path.size(), other.path.size()); ++i) {
    if (const int order = path[i].compare(other.path[i]); order != 0) return order < 0;
  }
  if (path.size() != other.path.size()) return path.size() < other.path.size();
  if (item != other.item) return item < other.item;
  if (const int order = label.compare(other.label); order != 0) return order < 0;
  return std::tie(source_label, is_size, hazard) < std::tie(other.source_label, other.is_size, other.hazard);
}

unsigned RowKey::depends() const {
  // How many messages a rank exchanges follows from how many neighbours it has.
  const std::string name = item == Item::mpi_call ? lower_case(label) : "";
  const bool is_between_two_ranks = item == Item::unfenced_calls || contains(name, "send") || contains(name, "recv") ||
                                    contains(name, "wait") || contains(name, "probe") || contains(name, "start");
  return traits().depends | (is_size || is_between_two_ranks ? unsigned{on_rank_count} : 0U);
}

std::string RowKey::text() const {
  if (item == Item::mpi_call) return printable(label);
  if (hazard) return describe(hazard->uses, label, "").subject;
  std::string out(traits().name);
  const bool is_unnamed_fence = label.empty() && (item == Item::global_fence || item == Item::instance_fence);
  if (traits().labels > 0 && !is_unnamed_fence) out += " " + quote(label);
  return traits().labels > 1 ? out + " <- " + quote(source_label) : out;
}

std::string RowKey::hazard_text() const {
  if (!hazard) return text() + " in " + describe_path(path);
  const HazardText parts =
      describe(hazard->uses, label, "", {printable(hazard->function)}, {printable(hazard->earlier_function)});
  return parts.subject + ": " + parts.use + ", " + parts.cause;
}

std::int64_t Amount::outside_steps() const {
  std::int64_t outside = total;
  for (const auto& [count, steps] : steps_by_count) outside -= count * steps;
  return outside;
}

}  // namespace kbudget::detail
