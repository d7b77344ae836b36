#include "kbudget/counts.hpp"

#include <ostream>

#include "core/reading.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "kbudget/error.hpp"

namespace kbudget {

Counts::Counts() : table_(std::make_shared<const detail::Table>()) {}

std::int64_t Counts::operator[](const Selector& selector) const {
  const detail::Query& query = selector.query();
  const auto refusal = [&](const std::string& reason) { return Error(query.text() + ": " + reason); };
  table_->run.require_trust();
  if (query.reduction != detail::Reduction::none) throw refusal("this needs all ranks; use mpi::check");
  detail::Matcher matcher(*table_);
  const detail::Reading reading = detail::take_reading(query, matcher);
  if (!reading.problem.empty()) throw refusal(reading.problem);
  if (reading.unseen != 0 || !reading.extent) throw refusal(detail::describe_unseen(query, reading.unseen, *table_));
  if (reading.extent->low != reading.extent->high) {
    throw refusal("the visits differ, from " + reading.extent->text() + "; check a budget instead");
  }
  return reading.extent->low;
}

std::vector<std::string> Counts::open_regions() const { return table_->run.open_regions; }

void Counts::dump_regions(std::ostream& out) const {
  const std::int64_t entered = (*this)[regions()];
  if (table_->run.is_difference) throw Error("a difference of counts has no order of regions to dump");
  for (const detail::RowIndex region : table_->entry_order) {
    out << detail::printable(table_->event(region).label) << '\n';
  }
  const auto listed = static_cast<std::int64_t>(table_->entry_order.size());
  if (listed < entered) out << "[cut: the first " << listed << " of " << entered << " regions are listed]\n";
}

Counts& Counts::operator+=(const Counts& other) {
  auto sum = std::make_shared<detail::Table>(*table_);
  sum->add(*other.table_);
  table_ = std::move(sum);
  return *this;
}

Counts& Counts::operator-=(const Counts& other) {
  auto difference = std::make_shared<detail::Table>(*table_);
  difference->subtract(*other.table_);
  table_ = std::move(difference);
  return *this;
}

Counts operator+(Counts left, const Counts& right) { return left += right; }

Counts operator-(Counts left, const Counts& right) { return left -= right; }

}  // namespace kbudget
