#include "stacks/stack_pair.hpp"

#include <algorithm>
#include <memory>

namespace kbudget::detail {

std::vector<std::uint64_t> join_stacks(std::vector<std::uint64_t> own, const std::vector<std::uint64_t>& earlier) {
  own.push_back(0);
  own.insert(own.end(), earlier.begin(), earlier.end());
  return own;
}

std::vector<LinePair> blame_pairs(const std::vector<Site>& sites, std::set<std::string>& hints) {
  std::vector<LinePair> pairs;
  for (const Site& site : sites) {
    const auto line_of = [&](auto first, auto last) {
      const auto stack =
          std::make_shared<const CallStack>(std::vector<std::uint64_t>(first, last), site.stack->modules);
      const std::vector<SourceLine> lines = blame({{stack, 1}}, hints);
      return lines.empty() ? std::string() : lines[0].text();
    };
    const std::vector<std::uint64_t>& both = site.stack->addresses;
    const auto gap = std::find(both.begin(), both.end(), 0);
    const LinePair pair{line_of(both.begin(), gap), line_of(gap == both.end() ? gap : gap + 1, both.end())};
    auto same = std::find_if(pairs.begin(), pairs.end(), [&](const LinePair& it) {
      return it.line == pair.line && it.earlier_line == pair.earlier_line;
    });
    if (same == pairs.end()) same = pairs.insert(same, pair);
    same->hits += site.hits;
  }
  std::stable_sort(pairs.begin(), pairs.end(), [](const LinePair& a, const LinePair& b) { return a.hits > b.hits; });
  return pairs;
}

}  // namespace kbudget::detail
