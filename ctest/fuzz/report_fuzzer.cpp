// Any text is refused with an Error, or gives counts that can be checked and shown.

#include <sstream>

#include "compare/counts_diff.hpp"
#include "output/overview_json.hpp"
#include "output/overview_text.hpp"
#include "output/verdict.hpp"
#include "reports/process_report.hpp"

using namespace kbudget;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const std::string text(data, data + size);
  std::istringstream in(text);
  detail::read_report_header(in);
  const detail::OneRank rank(Counts(std::make_shared<const detail::Table>(detail::read_report(text))), true);
  (void)detail::check_ranks(rank, {copies().per("step") == 9, fences().per("tick").skip(1) <= 0, peak_bytes() == 1,
                                   kernels().in("step") == 9});
  detail::compare_counts(rank, rank, {});
  detail::Overview overview(std::nullopt);
  overview.add(0, rank.counts(0).table());
  detail::describe_overview(overview, 5, 5);
  detail::overviews_to_json(&overview, {}, "", 5, 5);
  return 0;
} catch (const Error&) {
  return 0;
}
