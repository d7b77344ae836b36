#include "core/query.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/kokkos_names.hpp"
#include "core/mpi_names.hpp"
#include "core/stable_label.hpp"
#include "core/text.hpp"
#include "kbudget/error.hpp"

namespace kbudget::detail {
namespace {

enum class Takes : std::uint8_t { nothing, text, two_texts, any_texts, text_and_number, number, selector };

struct FilterSyntax {
  const char* name;
  Takes takes;
  unsigned subjects;
};

template <class... Subjects>
constexpr unsigned any_of(Subjects... subjects) {
  return ((1U << static_cast<unsigned>(subjects)) | ...);
}

constexpr unsigned transfers = any_of(Subject::copies, Subject::mirror_transfers);
constexpr unsigned launches = any_of(Subject::fences, Subject::kernels);
constexpr unsigned sized = any_of(Subject::copies, Subject::fills, Subject::allocations);
constexpr unsigned events = ~any_of(Subject::peak_bytes);

// In the order of `Test`.
constexpr std::array<FilterSyntax, 22> filter_syntax = {{
    {"same_space", Takes::nothing, any_of(Subject::copies)},
    {"cross_space", Takes::nothing, any_of(Subject::copies)},
    {"global", Takes::nothing, any_of(Subject::fences)},
    {"instance", Takes::nothing, any_of(Subject::fences)},
    {"user", Takes::nothing, launches | any_of(Subject::allocations)},
    {"implied", Takes::nothing, launches | any_of(Subject::allocations)},
    {"needless", Takes::nothing, any_of(Subject::fences)},
    {"unfenced", Takes::nothing, any_of(Subject::mpi_calls)},
    {"from", Takes::text, any_of(Subject::copies)},
    {"to", Takes::text, sized | any_of(Subject::peak_bytes)},
    {"on", Takes::text_and_number, launches},
    {"named", Takes::text, events},
    {"containing", Takes::text, events},
    {"like", Takes::text, events},
    {"views", Takes::two_texts, transfers},
    {"matching", Takes::text, events},
    {"in", Takes::text, events},
    {"at", Takes::any_texts, events},
    {"except", Takes::selector, events},
    {"bytes", Takes::nothing, sized | any_of(Subject::mpi_calls)},
    {"per", Takes::text, events},
    {"skip", Takes::number, events},
}};

const FilterSyntax& syntax_of(Test test) { return filter_syntax[static_cast<std::size_t>(test)]; }

std::string call_of(Test test) { return "." + std::string(syntax_of(test).name) + "()"; }

std::string call_of(Subject subject) { return subject_names()[static_cast<std::size_t>(subject)] + "()"; }

void check_arguments(const Filter& filter) {
  const auto require = [&](std::size_t texts, bool number, bool selector, const char* wanted) {
    if (filter.texts.size() != texts || filter.number.has_value() != number ||
        (filter.excluded != nullptr) != selector) {
      throw Error(call_of(filter.test) + " takes " + wanted);
    }
  };
  switch (syntax_of(filter.test).takes) {
    case Takes::nothing: require(0, false, false, "no argument"); break;
    case Takes::text: require(1, false, false, "one text in double quotes"); break;
    case Takes::two_texts: require(2, false, false, "two texts in double quotes"); break;
    case Takes::any_texts: require(filter.texts.size(), false, false, "texts in double quotes"); break;
    case Takes::text_and_number: require(1, filter.number.has_value(), false, "a backend in double quotes"); break;
    case Takes::number: require(0, true, false, "one number"); break;
    case Takes::selector: require(0, false, true, "one selector"); break;
  }
  if (filter.number.value_or(0) < 0) throw Error(call_of(filter.test) + " takes no negative number");
}

// Unlike other labels these are a closed set, so a filter that matches none is a slip that would always count 0.
void check_mpi_name(const Filter& filter) {
  if (filter.test < Test::named || filter.test > Test::matching) return;
  const std::string& text = filter.texts[0];
  const std::vector<std::string> names = counted_mpi_calls();
  const auto matches = [&](const std::string& name) {
    if (filter.pattern) return filter.pattern->found_in(name);
    return filter.test == Test::containing ? contains(name, text) : name == text;
  };
  if (std::none_of(names.begin(), names.end(), matches)) {
    throw Error(quote(text) + " is no MPI call that kbudget counts" + did_you_mean(text, names));
  }
}

bool can_overlap(Subject left, Subject right) {
  const auto mirrors = [](Subject one, Subject other) {
    return one == Subject::mirror_transfers && (other == Subject::copies || other == Subject::fences);
  };
  return left == right || mirrors(left, right) || mirrors(right, left);
}

void check_place(const Query& query, const Filter& filter) {
  const std::string call = call_of(filter.test);
  if ((syntax_of(filter.test).subjects & any_of(query.subject)) == 0) {
    throw Error(call + " does not apply to " + call_of(query.subject));
  }
  const bool once = filter.test >= Test::bytes || query.subject == Subject::peak_bytes;
  if (once && query.has(filter.test)) throw Error(call + " is given twice");
  for (const Test first : {Test::same_space, Test::global, Test::user}) {
    const auto second = static_cast<Test>(static_cast<unsigned>(first) + 1);
    if ((filter.test == first && query.has(second)) || (filter.test == second && query.has(first))) {
      throw Error("nothing is both " + call_of(first) + " and " + call_of(second) + "; keep one");
    }
  }
  if (filter.test == Test::skip && !query.has(Test::per)) throw Error(".skip() must follow .per()");
  if (filter.excluded == nullptr) return;
  const Query& excluded = *filter.excluded;
  if (excluded.has(Test::bytes) || excluded.has(Test::per) || excluded.reduction != Reduction::none) {
    throw Error(".except() takes a selector of events, without .bytes(), .per() or mpi::");
  }
  if (!can_overlap(query.subject, excluded.subject)) {
    throw Error(".except(" + call_of(excluded.subject) + ") leaves nothing out of " + call_of(query.subject));
  }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than Query::max_filters.
std::string spell(const Query& query, bool sorted) {
  std::vector<std::string> calls;
  for (const Filter& filter : query.filters) {
    std::vector<std::string> arguments(filter.texts.size());
    std::transform(filter.texts.begin(), filter.texts.end(), arguments.begin(), quote);
    if (filter.number) arguments.push_back(std::to_string(*filter.number));
    if (filter.excluded) arguments.push_back(spell(*filter.excluded, sorted));
    calls.push_back("." + std::string(syntax_of(filter.test).name) + "(" + join(arguments, ", ") + ")");
  }
  if (sorted) std::sort(calls.begin(), calls.end());
  std::string text = call_of(query.subject) + join(calls, "");
  if (query.reduction == Reduction::none) return text;
  return "mpi::" + reduction_names()[static_cast<std::size_t>(query.reduction)] + "(" + text + ")";
}

}  // namespace

const std::vector<std::string>& subject_names() {
  static const auto* const names =
      new std::vector<std::string>{"copies",  "fills", "fences",           "kernels",   "allocations",
                                   "regions", "marks", "mirror_transfers", "mpi_calls", "peak_bytes"};
  return *names;
}

const std::vector<std::string>& reduction_names() {
  static const auto* const names = new std::vector<std::string>{"", "sum", "max", "spread"};
  return *names;
}

const std::vector<std::string>& filter_names() {
  static const auto* const names = [] {
    auto* list = new std::vector<std::string>;
    for (const FilterSyntax& syntax : filter_syntax) list->emplace_back(syntax.name);
    return list;
  }();
  return *names;
}

Query Query::with(Filter filter) const {
  check_arguments(filter);
  check_place(*this, filter);
  if (filter.test == Test::matching) filter.pattern = std::make_shared<const Pattern>(filter.texts[0]);
  if (subject == Subject::mpi_calls) check_mpi_name(filter);
  if (filter.test == Test::on) {
    filter.backend = backend_number(filter.texts[0]);
    filter.texts[0] = backend_names()[filter.backend];
  }
  if (filter.test == Test::like || filter.test == Test::views || filter.test == Test::at) {
    for (std::string& text : filter.texts) text = stable_label(text);
  }
  if (!filter.texts.empty()) filter.stable_text = stable_label(filter.texts[0]);
  Query narrower = *this;
  narrower.filters.push_back(std::move(filter));
  if (narrower.all_filters().size() > max_filters) {
    throw Error("a selector has at most " + std::to_string(max_filters) + " filters; .matching() can replace many");
  }
  return narrower;
}

Query Query::reduced(Reduction how) const {
  if (reduction != Reduction::none) throw Error(text() + " is already one number for all ranks");
  return {subject, how, filters};
}

const Filter* Query::find(Test test) const {
  const auto found = std::find_if(filters.begin(), filters.end(), [&](const Filter& it) { return it.test == test; });
  return found == filters.end() ? nullptr : &*found;
}

Measure Query::measure() const {
  return subject == Subject::peak_bytes || has(Test::bytes) ? Measure::bytes : Measure::count;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than max_filters.
std::vector<const Filter*> Query::all_filters() const {
  std::vector<const Filter*> all;
  for (const Filter& filter : filters) {
    all.push_back(&filter);
    if (filter.excluded == nullptr) continue;
    const std::vector<const Filter*> inner = filter.excluded->all_filters();
    all.insert(all.end(), inner.begin(), inner.end());
  }
  return all;
}

std::string Query::text() const { return spell(*this, false); }

std::string Query::key() const { return spell(*this, true); }

}  // namespace kbudget::detail
