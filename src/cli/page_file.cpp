#include "cli/page_file.hpp"

#include <algorithm>

#include "compare/repeated_runs.hpp"
#include "kbudget/error.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

Overview overview_of(const CountsSource& ranks) {
  Overview overview(std::nullopt);
  overview.add(ranks);
  return overview;
}

}  // namespace

PageRun run_on_page(const Reported& reported, const std::string& test, std::int64_t ranks) {
  if (test.empty() && reported.program) return [&program = *reported.program] { return overview_of(program); };
  const SuiteTest* const found = reported.suite ? reported.suite->find(test, ranks) : nullptr;
  if (found == nullptr || found->extent == Extent::skipped_case) return {};
  return [found] { return overview_of(without_repeats(*found).counts); };
}

std::string PageFile::html(const std::string& title, const PageVerdict& verdict, std::vector<PageItem> entries) const {
  constexpr std::size_t room_for_runs = 2'000'000;
  std::stable_sort(entries.begin(), entries.end(), [](const PageItem& a, const PageItem& b) {
    return a.test.verdict.status.style > b.test.verdict.status.style;
  });
  Page page;
  for (auto& [test, run] : entries) {
    std::optional<Overview> overview;
    if (run && page.size_bytes() > room_for_runs) {
      test.notes.emplace_back("the page has no room for this test's run");
    } else if (run) {
      try {
        overview = run();
      } catch (const Error& error) {
        test.notes.push_back("the run cannot be shown: " + printable(error.what()));
      }
    }
    page.add(test, overview ? &*overview : nullptr);
  }
  return page.html(printable(title), verdict, !without_source);
}

}  // namespace kbudget::detail
