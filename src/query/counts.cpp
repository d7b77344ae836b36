#include "kbudget/counts.hpp"

#include <ostream>

#include "kbudget/error.hpp"
#include "model/table.hpp"
#include "query/selection.hpp"
#include "query/uncertainty.hpp"
#include "util/text.hpp"

namespace kbudget {

Counts::Counts() : table_(std::make_shared<const detail::Table>()) {}

std::int64_t Counts::operator[](const Selector& selector) const {
  detail::Selection selection(selector.query());
  detail::Matcher matcher(*table_);
  selection.add(0, matcher);
  if (selector.query().reduction != detail::Reduction::none) {
    throw Error(selector.text() + ": this needs all ranks; use mpi::check");
  }
  const detail::CountRange range = selection.counts().reduced(detail::Reduction::none);
  if (range.low != range.high) {
    throw Error(selector.text() + ": the visits differ, from " + range.text() + "; check a budget instead");
  }
  if (const auto uncertainty = find_uncertainty(selector.query(), matcher))
    throw Error(selector.text() + ": " + uncertainty->reason);
  if (selector.query().subject == detail::SelectorKind::hazards && range.low == 0 && table_->run.device_unused)
    throw Error(selector.text() + ": " + detail::unused_device_problem);
  return range.low;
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
  const std::shared_ptr<const detail::Table> added(
      other.table_.get() == table_.get() ? std::make_shared<detail::Table>(*table_) : other.table_);
  // A sum that nobody shares grows in place, so that a loop of additions takes linear time.
  auto sum = table_.use_count() == 1 && is_sum_ ? std::const_pointer_cast<detail::Table>(table_)
                                                : std::make_shared<detail::Table>(*table_);
  sum->add(*added);
  table_ = std::move(sum);
  is_sum_ = true;
  return *this;
}

Counts& Counts::operator-=(const Counts& other) {
  auto difference = std::make_shared<detail::Table>(*table_);
  difference->subtract(*other.table_);
  table_ = std::move(difference);
  return *this;
}

Counts operator+(Counts left, const Counts& right) {
  left += right;
  return left;
}

Counts operator-(Counts left, const Counts& right) { return left -= right; }

}  // namespace kbudget
