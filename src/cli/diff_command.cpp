#include <future>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/shown_reports.hpp"
#include "output/check_json.hpp"
#include "output/diff_text.hpp"
#include "query/selection.hpp"
#include "util/files.hpp"

namespace kbudget::detail {

ExitCode diff_command(const DiffOptions& options) try {
  const std::optional<Query> select = parse_selection(options.select);
  if (select) require_comparable(*select);
  options.page.require_writable();
  std::future<ReportSet> reading =
      std::async(std::launch::async | std::launch::deferred, load_reports_to_show, options.after, "");
  const ReportSet before = load_reports_to_show(options.before, "");
  print_note(before);
  const ReportSet after = reading.get();
  print_note(after);
  const CountsDiff diff = compare_counts(before, after, select);
  std::cout << (options.json ? to_json(diff) : describe(diff));
  if (!options.page.path.empty())
    write_file(options.page.path, options.page.html(diff, options.before + " to " + options.after, after));
  return diff.is_empty() ? ExitCode::holds : ExitCode::missed;
} catch (const Unanswerable& error) {
  throw Untrustworthy(error.what());
}

}  // namespace kbudget::detail
