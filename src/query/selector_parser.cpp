#include "query/selector_parser.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "kbudget/error.hpp"
#include "model/kokkos_names.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr int max_nesting = 16;

template <class Traits>
auto read_name(Scanner& scanner, const Traits& traits, const std::string& what, const std::string& example) {
  const std::size_t start = scanner.position();
  const std::string name = scanner.word();
  if (name.empty()) scanner.fail_expecting("a " + what + " such as " + example + "()");
  const auto* found = traits.find(name);
  if (found == nullptr) {
    const std::string hint = did_you_mean(name, traits.names());
    scanner.fail(start, "unknown " + what + " " + shorten(quote(name), 40) +
                            (hint.empty() ? "; use one of " + join(traits.names(), ", ") : hint));
  }
  scanner.expect("(", "after " + name);
  return found->key;
}

// A program may have spaces of its own, so only a slip for one of Kokkos' names can be refused before it runs.
void check_space(const std::string& name) {
  const std::string stem = ends_with(name, "Space") ? name.substr(0, name.size() - 5) : name;
  const std::string meant = near_miss(stem, known_spaces());
  const bool is_known = std::count(known_spaces().begin(), known_spaces().end(), name) != 0;
  if (!is_known && !meant.empty() && stem.size() <= meant.size()) {
    throw Error("unknown memory space " + quote(name) + did_you_mean(stem, known_spaces()));
  }
}

template <class Step>
Query placing_errors(Scanner& scanner, std::size_t position, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    scanner.fail(position, error.what());
  }
}

// NOLINTBEGIN(misc-no-recursion): no deeper than max_nesting.
Query read_query(Scanner& scanner, int depth);

Filter read_filter(Scanner& scanner, int depth) {
  Filter filter{read_name(scanner, filter_kinds, "filter", "cross_space")};
  if (scanner.accept(")")) return filter;
  if (filter.kind == FilterKind::except) {
    filter.excluded = std::make_shared<const Query>(read_query(scanner, depth + 1));
  } else {
    for (bool more = true; more; more = !filter.number && scanner.accept(",")) {
      if (scanner.sees_number()) {
        filter.number = scanner.number(false);
      } else if (scanner.sees_text()) {
        filter.texts.push_back(scanner.text());
      } else {
        scanner.fail_expecting("a text in straight double quotes, or \")\"");
      }
    }
  }
  scanner.expect(")", "to close the filter");
  return filter;
}

Query read_query(Scanner& scanner, int depth) {
  const std::size_t start = scanner.position();
  if (depth > max_nesting) scanner.fail(start, "selectors nest at most " + std::to_string(max_nesting) + " deep");
  scanner.accept("::");
  scanner.accept("kbudget::");
  Query query;
  if (scanner.accept("mpi::")) {
    const auto how = read_name(scanner, reductions, "reduction", "sum");
    const Query inner = read_query(scanner, depth + 1);
    query = placing_errors(scanner, start, [&] { return inner.reduced(how); });
  } else {
    query.subject = read_name(scanner, selectors, "selector", "fills");
  }
  scanner.expect(")", "to close the selector");
  while (scanner.accept(".")) {
    const std::size_t position = scanner.position();
    const Filter filter = read_filter(scanner, depth);
    query = placing_errors(scanner, position, [&] {
      Query narrower = query.with(filter);
      if (filter.traits().aspect == Aspect::space) check_space(filter.texts[0]);
      return narrower;
    });
  }
  return query;
}
// NOLINTEND(misc-no-recursion)

}  // namespace

Query parse_query(Scanner& scanner) { return read_query(scanner, 0); }

Query parse_query(const std::string& text, const std::string& name) {
  Scanner scanner(text, name);
  Query query = parse_query(scanner);
  if (!scanner.at_end()) scanner.fail_expecting("the end of the selector");
  return query;
}

}  // namespace kbudget::detail
