#include "query/contradiction.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "query/matcher.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Path = std::vector<std::string>;

// Stands for any text that no filter names.
constexpr const char* other_text = "\1";

bool stands_for_many(const std::string& label) { return label.find_first_of("\1#<") != std::string::npos; }

// The values that each part of an event need take, for all that the filters can tell apart.
struct Choices {
  std::vector<Kind> kinds;
  std::vector<std::string> labels;
  std::vector<std::string> spaces{other_text, "\2"};
  std::vector<BackendSet> backends{BackendSet(backend_number("Other"))};
  std::vector<std::uint32_t> instances{0, 0xFFFF};
  std::vector<Path> paths;
};

Choices choices_for(const Query& query) {
  Choices choices;
  std::string containing_all = other_text;
  Path inside_all = {other_text};
  BackendSet on_all;
  for (const Filter& filter : query.filters) {
    if (filter.kind == FilterKind::containing) containing_all += filter.texts[0] + other_text;
    if (filter.kind == FilterKind::in) inside_all.push_back(filter.texts[0]);
    if (filter.kind == FilterKind::on) on_all.add(BackendSet(filter.backend));
  }
  choices.labels = {containing_all, "Kokkos::" + containing_all};
  choices.paths = {inside_all};
  choices.backends.push_back(on_all);
  for (const Filter* filter : query.all_filters()) {
    const Aspect aspect = filter->traits().aspect;
    if (aspect == Aspect::label && filter->kind != FilterKind::matching) {
      choices.labels.insert(choices.labels.begin(), filter->texts.begin(), filter->texts.end());
    }
    if (aspect == Aspect::space) choices.spaces.insert(choices.spaces.begin(), filter->texts[0]);
    if (aspect == Aspect::backend) choices.instances.push_back(static_cast<std::uint32_t>(filter->number.value_or(1)));
    if (filter->kind == FilterKind::at) choices.paths.push_back(filter->texts);
  }
  for (const KindTraits& kind : kinds) {
    if (selectors[query.subject].has_kind(kind.key)) choices.kinds.push_back(kind.key);
  }
  return choices;
}

// Takes the next digit of `number` to choose a value.
template <class Value>
const Value& choose(const std::vector<Value>& values, std::size_t& number) {
  const Value& value = values[number % values.size()];
  number /= values.size();
  return value;
}

// Whether the made-up event itself answers for the filter.
bool is_decided(const Filter& filter, const Event& event, const Path& path) {
  const auto either_label = [&](const auto& holds) { return holds(event.label) || holds(event.source_label); };
  const auto is_masked = [](const std::string& label) { return label.find_first_of("#<") != std::string::npos; };
  switch (filter.kind) {
    case FilterKind::matching: return !either_label(stands_for_many);
    case FilterKind::containing:
    case FilterKind::user:
    case FilterKind::implied: return !either_label(is_masked);
    case FilterKind::in: return std::none_of(path.begin(), path.end(), is_masked);
    case FilterKind::same_space:
    case FilterKind::cross_space:
    case FilterKind::global:
    case FilterKind::instance: return true;
    default: return filter.traits().aspect != Aspect::property;
  }
}

bool might_select(const Query& query, const Event& event, const Path& path) {
  if (!event.is_global_fence() && event.backends.names().size() > 1) return false;
  Table table;
  const RowIndex row = table.find_or_add_at(path, event);
  const auto assume = [&](const Filter& filter) -> std::optional<Truth> {
    if (is_decided(filter, event, path)) return std::nullopt;
    const auto is_same = [&](const Filter& it) { return it.kind == filter.kind && it.texts == filter.texts; };
    return std::any_of(query.filters.begin(), query.filters.end(), is_same) ? Truth::yes : Truth::maybe;
  };
  return Matcher(table).might_pass(query, row, assume) != Truth::no;
}

bool can_select(const Query& query) {
  constexpr std::size_t most_tries = 50'000;
  const Choices choices = choices_for(query);
  const bool has_source = selectors[query.subject].has_kind(Kind::copy);
  for (std::size_t attempt = 0; attempt < most_tries; ++attempt) {
    std::size_t number = attempt;
    Event event;
    event.label = choose(choices.labels, number);
    const Path& path = choose(choices.paths, number);
    event.kind = choose(choices.kinds, number);
    event.space = choose(choices.spaces, number);
    if (has_source) {
      event.source_label = choose(choices.labels, number);
      event.source_space = choose(choices.spaces, number);
    }
    event.instance = choose(choices.instances, number);
    event.backends = choose(choices.backends, number);
    if (number != 0) return false;  // Every combination was tried.
    if (might_select(query, event, path)) return true;
  }
  return true;
}

// Spares most selectors the search: filters can clash only if they look at the same thing.
bool has_related_filters(const Query& query) {
  std::multiset<Aspect> aspects;
  for (const Filter& filter : query.filters) aspects.insert(filter.traits().aspect);
  if (query.has(FilterKind::user) || query.has(FilterKind::implied)) aspects.insert(Aspect::label);
  if (query.has(FilterKind::same_space) || query.has(FilterKind::cross_space)) aspects.insert(Aspect::space);
  const auto is_shared = [&](Aspect aspect) { return aspects.count(aspect) > 1; };
  return query.has(FilterKind::except) || is_shared(Aspect::label) || is_shared(Aspect::space) ||
         is_shared(Aspect::backend) || is_shared(Aspect::region);
}

}  // namespace

std::string find_contradiction(const Query& query) {
  for (const Filter* filter : query.all_filters()) {
    if (filter->kind != FilterKind::matching || !contains(filter->texts[0], "\b")) continue;
    return R"(its pattern has a backspace, since that is what "\b" means in a string; write "\\b" for a word boundary)";
  }
  if (!has_related_filters(query) || can_select(query)) return "";
  return "this selector can match nothing, since its filters rule each other out; to allow several labels, use "
         ".matching()";
}

}  // namespace kbudget::detail
