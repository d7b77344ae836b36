#include "output/report.hpp"

#include <limits>
#include <ostream>

#include "kbudget/error.hpp"
#include "output/profile_text.hpp"

namespace kbudget {

std::string detail::report_on(const CountsSource& ranks, const ReportOptions& options) {
  Profile profile(options.select ? std::optional(options.select->query()) : std::nullopt);
  profile.add(ranks);
  return describe_profile(profile, options.top, options.depth);
}

std::string report(const Counts& counts, const ReportOptions& options) {
  return detail::report_on(detail::OneRank(counts, false), options);
}

std::ostream& operator<<(std::ostream& out, const Counts& counts) {
  constexpr std::size_t all = std::numeric_limits<std::size_t>::max();
  detail::Profile profile(std::nullopt);
  try {
    profile.add(0, counts.table());
  } catch (const Error& error) {
    return out << error.what() << '\n';
  }
  return out << detail::describe_tree(profile, all, all);
}

}  // namespace kbudget
