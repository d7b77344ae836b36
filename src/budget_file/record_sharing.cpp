#include "budget_file/record_sharing.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Conditions = std::vector<Condition>;
using Configurations = std::vector<const Configuration*>;

// Missing for a tag that the configuration lacks.
std::optional<std::string> value_of(const Configuration& configuration, const std::string& key) {
  if (key == "ranks") return std::to_string(configuration.ranks);
  if (key == "backend") return configuration.known_backend();
  if (key == "kokkos") return configuration.release();
  const auto tag = configuration.tags.find(key);
  return tag == configuration.tags.end() ? std::nullopt : std::optional(tag->second);
}

// The narrowest condition on `key` that all of `chosen` meet. It has no values if that is no condition at all.
Condition condition_on(const std::string& key, const Configurations& chosen, const Configurations& all) {
  std::set<std::optional<std::string>> values;
  for (const Configuration* it : chosen) values.insert(value_of(*it, key));
  const bool some_lack_it = values.count(std::nullopt) != 0;
  std::set<std::string> listed;
  for (const Configuration* it : all) {
    const std::optional<std::string> value = value_of(*it, key);
    if (value && (values.count(value) != 0) != some_lack_it) listed.insert(*value);
  }
  return {key, some_lack_it ? "!=" : "=", {listed.begin(), listed.end()}};
}

// As few conditions as are needed to pick just `chosen` out of `all`. Missing if no conditions do.
std::optional<Conditions> conditions_for(const Configurations& chosen, const Configurations& all) {
  std::set<std::string> tags;
  for (const Configuration* it : all) {
    for (const auto& [key, value] : it->tags) tags.insert(key);
  }
  std::vector<std::string> keys = {"backend", "kokkos", "ranks"};
  keys.insert(keys.end(), tags.begin(), tags.end());
  Conditions conditions;
  for (const std::string& key : keys) {
    if (Condition condition = condition_on(key, chosen, all); !condition.values.empty())
      conditions.push_back(condition);
  }
  const auto picks_chosen = [&](const Conditions& tried) {
    const auto meets = [&](const Configuration* it) { return !ranks_meeting(tried, *it).empty(); };
    return static_cast<std::size_t>(std::count_if(all.begin(), all.end(), meets)) == chosen.size();
  };
  if (!picks_chosen(conditions)) return std::nullopt;
  for (std::size_t i = 0; i < conditions.size();) {
    Conditions fewer = conditions;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    if (picks_chosen(fewer)) {
      conditions = std::move(fewer);
    } else {
      ++i;
    }
  }
  return conditions;
}

// The headers of the sections for a row that these ranks of each configuration have.
std::vector<Conditions> headers_for(const std::vector<NumberSet>& ranks, const Configurations& all) {
  std::map<std::string, Configurations> by_ranks;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::int64_t last = all[i]->ranks - 1;
    std::string which = ranks[i] == NumberSet(1, last) ? ">" : ranks[i].list();
    if (ranks[i] == NumberSet(0, last)) which.clear();
    if (!ranks[i].empty()) by_ranks[which].push_back(all[i]);
  }
  std::vector<Conditions> headers;
  for (const auto& [which, chosen] : by_ranks) {
    const std::size_t first = headers.size();
    if (const std::optional<Conditions> together = conditions_for(chosen, all)) {
      headers.push_back(*together);
    } else {
      for (const Configuration* one : chosen) headers.push_back(conditions_for({one}, all).value_or(Conditions()));
    }
    for (std::size_t i = first; i < headers.size() && !which.empty(); ++i) {
      headers[i].push_back(which == ">" ? Condition{"rank", ">", {"0"}} : Condition{"rank", "=", split(which, ',')});
    }
  }
  return headers;
}

}  // namespace

std::vector<ConfigurationRows> rows_by_configuration(const TestRecord& record) {
  std::vector<ConfigurationRows> all;
  for (const RecordedConfiguration& recorded : record.configurations) {
    ConfigurationRows& taken = all.emplace_back(ConfigurationRows{recorded});
    for (const RecordSection& section : record.sections) {
      const NumberSet ranks = ranks_meeting(section.conditions, recorded.configuration);
      for (auto row = section.rows.begin(); !ranks.empty() && row != section.rows.end(); ++row) {
        ConfigurationRows::Holders& holders =
            taken.rows.try_emplace(taken.rows.end(), row->first)->second[row->second.amount];
        holders.ranks.add(ranks);
        holders.calls_by_rank[ranks.front()] = row->second.calls;
      }
    }
  }
  return all;
}

TestRecord shared_record(const std::vector<ConfigurationRows>& configurations) {
  struct Variant {
    std::vector<NumberSet> ranks;  ///< In each configuration.
    const std::vector<CallCount>* calls = nullptr;
  };
  Configurations all;
  TestRecord record;
  std::map<RowKey, std::map<Amount, Variant>> rows;
  for (const ConfigurationRows& configuration : configurations) {
    for (const auto& [key, amounts] : configuration.rows) {
      for (const auto& [amount, holders] : amounts) {
        Variant& variant = rows.try_emplace(rows.end(), key)->second[amount];
        variant.ranks.resize(configurations.size());
        variant.ranks[all.size()] = holders.ranks;
        if (variant.calls == nullptr) variant.calls = &holders.calls_by_rank.begin()->second;
      }
    }
    all.push_back(&configuration.recorded.configuration);
    record.configurations.push_back(configuration.recorded);
  }
  std::sort(record.configurations.begin(), record.configurations.end(),
            [](const auto& a, const auto& b) { return a.configuration.conditions() < b.configuration.conditions(); });

  std::map<std::vector<NumberSet>, std::vector<RecordSection*>> sections_by_ranks;
  std::map<std::string, RecordSection> sections;
  for (const auto& [key, variants] : rows) {
    for (const auto& [amount, variant] : variants) {
      const auto [entry, is_new] = sections_by_ranks.try_emplace(variant.ranks);
      for (const Conditions& header : is_new ? headers_for(variant.ranks, all) : std::vector<Conditions>()) {
        entry->second.push_back(&sections.try_emplace(conditions_text(header), RecordSection{header}).first->second);
      }
      for (RecordSection* section : entry->second)
        section->rows.emplace_hint(section->rows.end(), key, RecordedRow{amount, *variant.calls});
    }
  }
  for (auto& [header, section] : sections) record.sections.push_back(std::move(section));
  return record;
}

}  // namespace kbudget::detail
