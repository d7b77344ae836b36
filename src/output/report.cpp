#include "output/report.hpp"

#include <limits>
#include <ostream>

#include "kbudget/error.hpp"
#include "output/overview_text.hpp"

namespace kbudget {

std::string detail::report_on(const CountsSource& ranks, const ReportOptions& options) {
  Overview overview(options.select ? std::optional(options.select->query()) : std::nullopt);
  overview.add(ranks);
  return describe_overview(overview, options.top, options.depth);
}

std::string report(const Counts& counts, const ReportOptions& options) {
  return detail::report_on(detail::OneRank(counts, false), options);
}

std::ostream& operator<<(std::ostream& out, const Counts& counts) {
  constexpr std::size_t all = std::numeric_limits<std::size_t>::max();
  detail::Overview overview(std::nullopt);
  try {
    overview.add(0, counts.table());
  } catch (const Error& error) {
    return out << error.what() << '\n';
  }
  return out << detail::describe_tree(overview, all, all);
}

}  // namespace kbudget
