#include "query/query.hpp"

#include <algorithm>
#include <utility>

#include "kbudget/error.hpp"
#include "model/kokkos_names.hpp"
#include "model/mpi_names.hpp"
#include "model/stable_label.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string call_of(FilterKind kind) { return "." + std::string(filter_kinds[kind].name) + "()"; }

std::string call_of(SelectorKind kind) { return std::string(selectors[kind].name) + "()"; }

void check_arguments(const Filter& filter) {
  const auto require = [&](std::size_t texts, bool number, bool selector, const char* wanted) {
    if (filter.texts.size() != texts || filter.number.has_value() != number ||
        (filter.excluded != nullptr) != selector) {
      throw Error(call_of(filter.kind) + " takes " + wanted);
    }
  };
  switch (filter.traits().takes) {
    case Takes::nothing: require(0, false, false, "no argument"); break;
    case Takes::text: require(1, false, false, "one text in double quotes"); break;
    case Takes::two_texts: require(2, false, false, "two texts in double quotes"); break;
    case Takes::any_texts: require(filter.texts.size(), false, false, "texts in double quotes"); break;
    case Takes::text_and_number: require(1, filter.number.has_value(), false, "a backend in double quotes"); break;
    case Takes::number: require(0, true, false, "one number"); break;
    case Takes::selector: require(0, false, true, "one selector"); break;
  }
  if (filter.number.value_or(0) < 0) throw Error(call_of(filter.kind) + " takes no negative number");
}

// Unlike other labels these are a closed set, so a filter that matches none is a slip that would always count 0.
void check_mpi_name(const Filter& filter) {
  if (filter.traits().aspect != Aspect::label) return;
  const std::string& text = filter.texts[0];
  const std::vector<std::string> names = counted_mpi_calls();
  const auto matches = [&](const std::string& name) {
    if (filter.pattern) return filter.pattern->found_in(name);
    return filter.kind == FilterKind::containing ? contains(name, text) : name == text;
  };
  if (std::none_of(names.begin(), names.end(), matches)) {
    throw Error(quote(text) + " is no MPI call that kbudget counts" + did_you_mean(text, names));
  }
}

// Of two filters that no event passes together, this holds in the order in which a message names them. For kinds of
// hazard that is the shorter way round their table.
bool rules_out(const FilterTraits& first, const FilterTraits& second) {
  if (first.hazard == HazardKind::none || second.hazard == HazardKind::none) return first.opposite == second.key;
  const std::size_t ahead =
      (hazard_kind_count + static_cast<std::size_t>(second.hazard) - static_cast<std::size_t>(first.hazard)) %
      hazard_kind_count;
  return ahead != 0 && 2 * ahead <= hazard_kind_count;
}

void check_place(const Query& query, const Filter& filter) {
  const std::string call = call_of(filter.kind);
  if ((filter.traits().selectors & set_of(query.subject)) == 0) {
    throw Error(call + " does not apply to " + call_of(query.subject));
  }
  const bool once = filter.traits().aspect == Aspect::summing || query.subject == SelectorKind::peak_bytes;
  if (once && query.has(filter.kind)) throw Error(call + " is given twice");
  for (const Filter& other : query.filters) {
    for (const auto& [first, second] : {std::pair(filter.kind, other.kind), std::pair(other.kind, filter.kind)}) {
      if (!rules_out(filter_kinds[first], filter_kinds[second])) continue;
      throw Error("nothing is both " + call_of(first) + " and " + call_of(second) + "; keep one");
    }
  }
  if (filter.kind == FilterKind::skip && !query.has(FilterKind::per)) throw Error(".skip() must follow .per()");
  if (filter.excluded == nullptr) return;
  const Query& excluded = *filter.excluded;
  if (excluded.has(FilterKind::bytes) || !excluded.is_plain_sum()) {
    throw Error(".except() takes a selector of events, without .bytes(), .per() or mpi::");
  }
  if ((selectors[query.subject].event_kinds & selectors[excluded.subject].event_kinds) == 0) {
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
    calls.push_back("." + std::string(filter.traits().name) + "(" + join(arguments, ", ") + ")");
  }
  if (sorted) std::sort(calls.begin(), calls.end());
  std::string text = call_of(query.subject) + join(calls, "");
  if (query.reduction == Reduction::none) return text;
  return "mpi::" + std::string(reductions[query.reduction].name) + "(" + text + ")";
}

}  // namespace

Query Query::with(Filter filter) const {
  check_arguments(filter);
  check_place(*this, filter);
  if (filter.kind == FilterKind::matching) filter.pattern = std::make_shared<const Pattern>(filter.texts[0]);
  if (subject == SelectorKind::mpi_calls) check_mpi_name(filter);
  if (filter.kind == FilterKind::on) {
    filter.backend = backend_number(filter.texts[0]);
    filter.texts[0] = backend_names()[filter.backend];
  }
  if (filter.traits().masks_labels) {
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

const Filter* Query::find(FilterKind kind) const {
  const auto found = std::find_if(filters.begin(), filters.end(), [&](const Filter& it) { return it.kind == kind; });
  return found == filters.end() ? nullptr : &*found;
}

Measure Query::measure() const {
  return subject == SelectorKind::peak_bytes || has(FilterKind::bytes) ? Measure::bytes : Measure::count;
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
