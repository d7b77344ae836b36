#include "traps/trap_options.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>

#include "kbudget/error.hpp"
#include "query/matcher.hpp"
#include "stacks/source_lines.hpp"

namespace kbudget::detail {

RecorderOptions trap_options(const Query& query) {
  if (!query.is_about_single_events()) {
    throw Error("cannot trap " + query.text() + ": a trap needs single events, not .per(), peak_bytes() or mpi::");
  }
  RecorderOptions options;
  options.capture_stacks = false;
  options.on_new_row = [query, tripped = std::make_shared<std::atomic<bool>>(false)](const Table& table) {
    const auto row = static_cast<RowIndex>(table.rows().size() - 1);
    if (!Matcher(table).selects(query, row) || tripped->exchange(true)) return;
    const Event& event = table.event(row);
    const std::string text = "kbudget: trapped " + query.text() + ": " + describe(event.action()) + " in " +
                             describe_path(table.path(event.region)) + "\n" +
                             describe_stack(CallStack(capture_addresses()));
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
    std::raise(SIGTRAP);
  };
  return options;
}

}  // namespace kbudget::detail
