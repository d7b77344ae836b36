#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stacks/source_lines.hpp"

// An event that involves an earlier one has both stacks as one, its own first, with a 0 between them. So it is stored,
// sent and counted like any other, and `blame` gives its own line.

namespace kbudget::detail {

std::vector<std::uint64_t> join_stacks(std::vector<std::uint64_t> own, const std::vector<std::uint64_t>& earlier);
/// Its own and the earlier one, which has no addresses if `joined` is a plain stack.
std::pair<CallStack, CallStack> split_stacks(const CallStack& joined);

struct LinePair {
  std::string line;  ///< As `SourceLine::text`, or empty if it is unknown; likewise the next.
  std::string earlier_line;
  std::int64_t hits = 0;

  static constexpr auto fields() {
    return std::tuple(Field{"line", &LinePair::line}, Field{"earlier_line", &LinePair::earlier_line},
                      Field{"traced", &LinePair::hits});
  }
};

/// Like `blame`, for sites whose stacks were joined.
std::vector<LinePair> blame_pairs(const std::vector<Site>& sites, std::set<std::string>& hints);

}  // namespace kbudget::detail
