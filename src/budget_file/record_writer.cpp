#include "budget_file/record_writer.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "budget_file/accepted_hazard_text.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

using Rows = std::map<RowKey, RecordedRow>;

struct Entry {
  const RowKey* key;
  const CallCount* call;  ///< Null for a size that stands alone.
};

std::string exact_size(std::int64_t bytes) {
  const char* unit = " B";
  for (const char* larger : {" KiB", " MiB", " GiB"}) {
    if (bytes == 0 || bytes % 1024 != 0) break;
    bytes /= 1024;
    unit = larger;
  }
  return std::to_string(bytes) + unit;
}

std::string steps_text(const Amount& amount) {
  std::vector<std::string> parts;
  parts.reserve(amount.steps_by_count.size());
  for (const auto& [count, steps] : amount.steps_by_count) {
    parts.push_back((parts.empty() ? count_of(steps, "step") : std::to_string(steps)) + " of " + std::to_string(count));
  }
  return parts.empty() ? "" : " (" + join(parts, ", ") + ")";
}

// A row's steps and size follow the entry that has most of its events.
std::string amount_text(const Entry& entry, const Rows& rows) {
  std::string text = entry.call == nullptr ? "" : " " + std::to_string(entry.call->count);
  const RecordedRow& row = rows.at(*entry.key);
  const auto is_less = [](const CallCount& a, const CallCount& b) { return a.count < b.count; };
  if (entry.call != nullptr && entry.call != &*std::max_element(row.calls.begin(), row.calls.end(), is_less))
    return text;
  RowKey size = *entry.key;
  size.is_size = true;
  const auto sized = rows.find(size);
  return text + steps_text(row.amount) + (sized == rows.end() ? "" : " of " + exact_size(sized->second.amount.total));
}

// The calls in the order of the source, and then their effects. An item that repeats the one before is left out.
std::vector<std::string> entry_texts(std::vector<Entry> entries, const Rows& rows) {
  const auto place = [](const Entry& it) {
    const bool is_call = it.key->traits().role == ItemRole::call && it.call != nullptr;
    return std::tuple(!is_call, is_call ? it.call->order : 0);
  };
  std::stable_sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) { return place(a) < place(b); });
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const RowKey& key = *entries[i].key;
    const bool repeats =
        i > 0 && entries[i - 1].key->item == key.item && key.item != Item::mpi_call && !key.label.empty();
    texts.push_back(key.text().substr(repeats ? key.traits().name.size() + 1 : 0) + amount_text(entries[i], rows));
  }
  return texts;
}

// A function starts a line, unless it is of the same file as the one before or has only effects, and all of it fits.
std::string region_text(const std::vector<std::string>& path,
                        const std::map<std::string, std::vector<Entry>>& functions, const Rows& rows) {
  constexpr std::size_t longest_line = 300;
  std::vector<std::string> labels(path.size());
  std::transform(path.begin(), path.end(), labels.begin(), quote);
  std::vector<std::string> lines = {path.empty() ? "outside regions:" : "in " + join(labels, "/") + ":"};
  std::string last_file;
  for (const auto& [function, entries] : functions) {
    const std::vector<std::string> texts = entry_texts(entries, rows);
    const std::string name = function.empty() ? "" : quote(function) + ": ";
    const std::string file = function.substr(0, function.find(':'));
    const bool has_calls = std::any_of(entries.begin(), entries.end(),
                                       [](const Entry& it) { return it.key->traits().role == ItemRole::call; });
    const bool fits = lines.back().size() + name.size() + join(texts, ", ").size() < longest_line;
    if (functions.size() == 1 || function.empty()) {
      lines.back() += " " + name + texts[0];
    } else if (fits && lines.size() > 1 && (file == last_file || !has_calls)) {
      lines.back() += "; " + name + texts[0];
    } else {
      lines.push_back("  " + name + texts[0]);
    }
    for (auto text = texts.begin() + 1; text != texts.end(); ++text) {
      lines.back() += ",";
      if (lines.back().size() + text->size() >= longest_line) lines.emplace_back("   ");
      lines.back() += " " + *text;
    }
    last_file = file;
  }
  return join(lines, "\n") + "\n";
}

std::string section_text(const RecordSection& section) {
  std::string out = section.conditions.empty() ? "" : "only [" + conditions_text(section.conditions) + "]\n";
  for (const auto& [key, row] : section.rows) {
    if (!key.hazard) continue;
    out += "accept " + write_accepted_hazard(key) + "; " + count_of(row.amount.total, "time") + " at " +
           count_of(row.amount.places, "place") + "\n";
  }
  std::map<std::string, std::vector<Entry>> functions;
  for (auto row = section.rows.begin(); row != section.rows.end(); ++row) {
    const RowKey& key = row->first;
    RowKey counted = key;
    counted.is_size = false;
    if (key.is_size && section.rows.count(counted) == 0) functions[""].push_back({&key, nullptr});
    for (const CallCount& call : row->second.calls) functions[call.function].push_back({&key, &call});
    if (std::next(row) != section.rows.end() && std::next(row)->first.path == key.path) continue;
    if (!functions.empty()) out += region_text(key.path, functions, section.rows);
    functions.clear();
  }
  return out;
}

}  // namespace

std::string write_record(const Record& record) {
  const RecordOptions& options = record.options;
  std::string out = "record " + (options.per.empty() ? "" : "per " + quote(options.per) + ", ") +
                    (options.ceilings ? "ceilings, " : "") + (options.mpi_calls ? "mpi_calls, " : "") + "slack " +
                    std::to_string(options.slack_percent) + "%\n";
  for (const auto& [name, test] : record.tests) {
    if (!name.empty()) out += "\ntest " + quote(name) + "\n";
    for (const auto& [configuration, observed] : test.configurations) {
      out += "on [" + configuration.conditions() + "]" + ((observed & on_observed_mpi) != 0 ? " with mpi_calls" : "") +
             ((observed & on_tracked_memory) != 0 ? " with hazards" : "") + "\n";
    }
    for (const RecordSection& section : test.sections) out += section_text(section);
  }
  return out + "end\n";
}

}  // namespace kbudget::detail
