#include "check/rule_notes.hpp"

#include <algorithm>

#include "model/kokkos_names.hpp"
#include "model/stable_label.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string without_case_and_gaps(const std::string& label) {
  std::string out = lower_case(label);
  out.erase(std::remove_if(out.begin(), out.end(), [](char it) { return contains(" \t\r\n_-", {&it, 1}); }), out.end());
  return out;
}

// Labels that differ in a digit or in a word of one letter, as "stage1" and "stage2" or "pack_x" and "pack_y" do, were
// meant to.
bool is_slip_for(const std::string& written, const std::string& label) {
  constexpr std::size_t shortest_word = 5;
  if (without_case_and_gaps(written) == without_case_and_gaps(label)) return true;
  const auto [mine, theirs] = std::mismatch(written.begin(), written.end(), label.begin(), label.end());
  if ((mine != written.end() && is_digit(*mine)) || (theirs != label.end() && is_digit(*theirs))) return false;
  const auto is_letter = [](char it) { return is_word(it) && it != '_' && !is_digit(it); };
  const auto word_length = std::find_if_not(theirs, label.end(), is_letter) -
                           std::find_if_not(std::make_reverse_iterator(theirs), label.rend(), is_letter).base();
  return static_cast<std::size_t>(word_length) >= shortest_word && is_one_edit_apart(written, label);
}

bool is_found_in(const Filter& filter, const std::string& text, const std::string& label) {
  if (filter.kind == FilterKind::containing) return contains(label, text);
  return label == text || (filter.traits().masks_labels && stable_label(label) == text);
}

}  // namespace

RuleNotes::RuleNotes(const Table& table) : table_(table) {
  for (const Row& row : table.rows()) {
    for (const std::string* space : {&row.event.space, &row.event.source_space}) {
      if (!space->empty() && *space != "Host") spaces_.insert(*space);
    }
    backends_.add(row.event.backends);
  }
  if (!table.run.open_regions.empty()) notes_.insert({Note::Topic::open_regions, table.run.open_regions});
}

bool RuleNotes::needs_every_rank(Note::Topic topic) {
  return topic != Note::Topic::open_regions && topic != Note::Topic::near_miss;
}

// Serial is the default only if there is no other backend, and a build has one other host backend at most.
bool RuleNotes::lacks_backend(const std::string& backend) const {
  const std::string& usual = table_.run.backend;
  const std::optional<std::uint32_t> number = find_backend(backend);
  const auto comes_with_it = [&](const std::string& space) { return backend_of_space(space) == backend; };
  if (!number || find_backend(usual) == number || backends_.overlaps(BackendSet(*number)) ||
      std::any_of(spaces_.begin(), spaces_.end(), comes_with_it)) {
    return false;
  }
  return !is_host_backend(backend) || (is_host_backend(usual) && backend != "Serial");
}

void RuleNotes::add_blind_spots(const Rule& rule) {
  if (rule.comparison == Comparison::at_least) return;
  const bool is_host_build = is_host_backend(table_.run.backend) && spaces_.empty();
  if (is_host_build && rule.query.subject == SelectorKind::mirror_transfers)
    notes_.insert({Note::Topic::unseen_dual_views});
  for (const Filter& filter : rule.query.filters) {
    if (filter.kind == FilterKind::cross_space && is_host_build) notes_.insert({Note::Topic::one_memory_space});
    const Aspect aspect = filter.traits().aspect;
    if (aspect != Aspect::space && aspect != Aspect::backend) continue;
    const std::string& name = filter.texts[0];
    const std::string backend = aspect == Aspect::space ? backend_of_space(name) : name;
    if (lacks_backend(backend)) {
      notes_.insert({Note::Topic::absent_backend, {name, backend}});
    } else if (filter.number && is_host_backend(backend) && backend != "HPX") {
      notes_.insert({Note::Topic::shared_instance_id, {backend}});
    }
  }
}

void RuleNotes::add_near_misses(const Rule& rule) {
  for (const Filter& filter : rule.query.filters) {
    if (filter.traits().aspect != Aspect::label || filter.kind == FilterKind::matching) continue;
    std::set<std::string> labels;
    for (const auto& [event, totals] : table_.rows()) {
      if (!selectors[rule.query.subject].has_kind(event.kind)) continue;
      labels.insert(event.label);
      if (event.kind == Kind::copy) labels.insert(event.source_label);
    }
    for (const std::string& text : filter.texts) {
      const auto is_near = [&](const std::string& label) {
        const bool is_part = filter.kind == FilterKind::containing && contains(lower_case(label), lower_case(text));
        return is_part || is_slip_for(text, label);
      };
      if (std::any_of(labels.begin(), labels.end(), [&](const auto& it) { return is_found_in(filter, text, it); }))
        continue;
      const auto near = std::find_if(labels.begin(), labels.end(), is_near);
      if (near != labels.end()) notes_.insert({Note::Topic::near_miss, {text, *near}});
    }
  }
}

}  // namespace kbudget::detail
