#include "cli/page_file.hpp"

#include <algorithm>

#include "cli/result_files.hpp"
#include "kbudget/error.hpp"
#include "output/check_page.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

Profile profile_of(const CountsSource& ranks) {
  Profile profile(std::nullopt);
  profile.add(ranks);
  return profile;
}

}  // namespace

void PageFile::require_writable() const {
  detail::require_writable(path);
  if (path.empty() || is_stream(path)) return;
  if (is_budget_file(path) || is_report(path)) {
    throw Error("--html would replace " + printable(path) + ", which is a report or a budget file");
  }
}

std::string PageFile::html(const CheckResults& results, const std::string& budget_name,
                           const CountsOfResult& counts_of) const {
  constexpr std::size_t room_for_runs = 2'000'000;
  std::vector<const CheckResult*> in_order;
  in_order.reserve(results.size());
  for (const CheckResult& result : results) in_order.push_back(&result);
  std::stable_partition(in_order.begin(), in_order.end(), [](const CheckResult* it) { return !it->holds(); });
  Page page;
  for (const CheckResult* result : in_order) {
    PageTest test = page_test(*result);
    std::optional<Profile> profile;
    if (page.size_bytes() > room_for_runs) {
      test.notes.emplace_back("the page has no room for this test's run");
    } else if (counts_of && result->faults.empty()) {
      try {
        counts_of(*result, [&](const CountsSource& ranks) { profile = profile_of(ranks); });
      } catch (const Error& error) {
        test.notes.push_back("the run cannot be shown: " + printable(error.what()));
      }
    }
    page.add(test, profile ? &*profile : nullptr);
  }
  return page.html(printable(budget_name), page_verdict(results), !without_source);
}

std::string PageFile::html(const CountsDiff& diff, const std::string& title, const CountsSource& after) const {
  const Profile profile = profile_of(after);
  const PageTest test = page_test(diff);
  Page page;
  page.add(test, &profile);
  return page.html(printable(title), test.verdict, !without_source);
}

}  // namespace kbudget::detail
