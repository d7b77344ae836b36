#include "core/tripwire.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>

#include "core/matcher.hpp"
#include "core/source_lines.hpp"
#include "kbudget/error.hpp"

namespace kbudget::detail {

RecorderOptions tripwire(const Query& query) {
  if (query.has(Test::per) || query.subject == Subject::peak_bytes || query.reduction != Reduction::none) {
    throw Error("cannot trap " + query.text() + ": a trap needs single events, not .per(), peak_bytes() or mpi::");
  }
  RecorderOptions options;
  options.capture_stacks = false;
  options.on_new_row = [query, tripped = std::make_shared<std::atomic<bool>>(false)](const Table& table) {
    const auto row = static_cast<RowIndex>(table.rows().size() - 1);
    if (!Matcher(table).selects(query, row) || tripped->exchange(true)) return;
    const Event& event = table.event(row);
    const std::string text = "kbudget: trapped " + query.text() + ": " + describe(event) + " in " +
                             table.describe_path(event.region) + "\n" + describe_stack({capture_addresses(), nullptr});
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
    std::raise(SIGTRAP);
  };
  return options;
}

}  // namespace kbudget::detail
