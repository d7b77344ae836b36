#include "budget_file/configuration.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "kbudget/error.hpp"
#include "model/kokkos_names.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr std::string_view value_signs = ".-+:/";

std::vector<std::string> own_keys() { return {"backend", "kokkos", "ranks", "rank"}; }

bool is_bare(std::string_view text, std::string_view also) {
  return !text.empty() &&
         std::all_of(text.begin(), text.end(), [&](char it) { return is_word(it) || contains(also, {&it, 1}); });
}

// A section with a misspelled key would never apply, and nobody would notice.
std::string resembled_key(const std::string& key) {
  const std::string meant = near_miss(key, own_keys());
  return !meant.empty() && key.size() <= meant.size() + 1 && key.size() + 1 >= meant.size() ? meant : "";
}

std::optional<std::vector<std::int64_t>> parse_version(const std::string& text) {
  std::vector<std::int64_t> parts;
  for (const std::string& part : split(text, '.')) {
    const std::optional<std::int64_t> number = to_integer(part);
    if (!number) return std::nullopt;
    parts.push_back(*number);
  }
  return parts.empty() ? std::nullopt : std::optional(parts);
}

std::optional<NumberSet::Range> parse_range(const std::string& text) {
  const std::size_t dash = text.find('-');
  const std::optional<std::int64_t> first = to_integer(text.substr(0, dash));
  const std::optional<std::int64_t> last = to_integer(text.substr(dash + 1));
  if (!first || !last || *first > *last || *last > std::numeric_limits<int>::max()) return std::nullopt;
  return NumberSet::Range(*first, *last);
}

bool is_order(const Condition& condition) { return condition.sign != "=" && condition.sign != "!="; }

// The numbers from 0 to `last` that meet a condition on "rank" or "ranks".
NumberSet numbers_meeting(const Condition& condition, std::int64_t last) {
  NumberSet named;
  for (const std::string& value : condition.values) {
    if (const auto range = parse_range(value)) named.add(range->first, range->second);
  }
  NumberSet meeting = condition.sign.back() == '=' ? named : NumberSet();
  if (condition.sign[0] == '<') meeting.add(0, named.front() - 1);
  if (condition.sign[0] == '>') meeting.add(named.front() + 1, last);
  const NumberSet all(0, last);
  return condition.sign == "!=" ? all.without(named) : all.shared_with(meeting);
}

// Compares only the parts that `wanted` has, so that 4.5.1 is 4.5.
bool version_meets(const std::string& actual, const std::string& sign, const std::string& wanted) {
  auto have = parse_version(actual);
  const auto want = parse_version(wanted);
  if (!have || !want) throw Error(quote(actual) + " is not a number, but a section compares it with " + wanted);
  have->resize(want->size());
  if (*have == *want) return sign.back() == '=';
  return sign[0] == (*have < *want ? '<' : '>');
}

bool holds_for(const Condition& condition, const Configuration& run) {
  const std::string& key = condition.key;
  if (key == "ranks") return numbers_meeting(condition, run.ranks).contains(run.ranks);
  if (condition.is_about_tag() && run.tags.count(key) == 0) return condition.sign == "!=";
  const bool any = std::any_of(condition.values.begin(), condition.values.end(), [&](const std::string& value) {
    if (key == "backend") return find_backend(value) == find_backend(run.backend).value_or(backend_number("Other"));
    if (key == "kokkos") return version_meets(run.kokkos_version, is_order(condition) ? condition.sign : "=", value);
    return is_order(condition) ? version_meets(run.tags.at(key), condition.sign, value) : run.tags.at(key) == value;
  });
  return any != (condition.sign == "!=");
}

std::string checked_value(const Condition& condition, const std::string& value) {
  const std::string& key = condition.key;
  if (key == "backend") {
    if (is_order(condition)) throw Error("backends have no order; use = or !=");
    return lower_case(value) == "nextsilicon" ? "NextSilicon" : backend_names()[backend_number(value)];
  }
  if (key == "rank" || key == "ranks") {
    if (parse_range(value) && (!is_order(condition) || !contains(value, "-"))) return value;
    throw Error(key + " takes a number, or after = and != a list such as 0-2,5");
  }
  if ((key == "kokkos" || is_order(condition)) && !parse_version(value)) {
    throw Error(key + condition.sign + " takes a number such as 4.5");
  }
  return value;
}

std::string read_sign(Scanner& scanner) {
  for (const char* sign : {"==", "!=", "<=", ">=", "=", "<", ">"}) {
    if (scanner.accept(sign)) return sign == std::string_view("==") ? "=" : sign;
  }
  return "";
}

// A comma may also stand between two conditions.
bool accept_list_comma(Scanner& scanner) {
  Scanner ahead = scanner;
  if (!ahead.accept(",") || ahead.sees("]")) return false;
  ahead.word(value_signs);
  return read_sign(ahead).empty() && scanner.accept(",");
}

// Numbers at and around each that the conditions on `key` name: if any value meets them all, one of these does.
std::vector<std::string> telling_values(const std::vector<Condition>& conditions, const std::string& key) {
  std::vector<std::string> values = {"4.0", "9.9"};
  for (const Condition& condition : conditions) {
    for (std::size_t i = 0; condition.key == key && i < condition.values.size(); ++i) {
      values.push_back(condition.values[i]);
      std::vector<std::int64_t> parts = parse_version(condition.values[i]).value_or(std::vector<std::int64_t>());
      if (parts.empty() || parts.back() == std::numeric_limits<std::int64_t>::max()) continue;
      const std::string stem = condition.values[i].substr(0, condition.values[i].rfind('.') + 1);
      values.insert(values.end(),
                    {stem + std::to_string(parts.back() + 1), stem + std::to_string(parts.back() - 1) + ".99"});
    }
  }
  return values;
}

bool can_be_met(const std::vector<Condition>& conditions, const std::string& key) {
  constexpr std::int64_t oldest_kokkos = 4;
  constexpr std::int64_t far_future_kokkos = 40;
  const std::vector<std::string> values = key == "backend" ? backend_names() : telling_values(conditions, key);
  return std::any_of(values.begin(), values.end(), [&](const std::string& value) {
    const auto version = parse_version(value);
    if (key == "kokkos" && (!version || version->front() < oldest_kokkos || version->front() >= far_future_kokkos))
      return false;
    const Configuration run{value, value, 1, {{key, value}}};
    return std::all_of(conditions.begin(), conditions.end(), [&](const Condition& it) {
      return it.key != key || ((version || !is_order(it)) && holds_for(it, run));
    });
  });
}

}  // namespace

std::string find_contradiction(const std::vector<Condition>& conditions) {
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  NumberSet sizes(1, most);
  NumberSet ranks(0, most);
  for (const Condition& it : conditions) {
    if (it.key == "ranks" || it.key == "rank") {
      NumberSet& left = it.key == "ranks" ? sizes : ranks;
      left = left.shared_with(numbers_meeting(it, most));
    } else if (!can_be_met(conditions, it.key)) {
      if (it.key == "kokkos") return "no Kokkos release from 4.0 on meets it; write a version as 4.5";
      return "no run meets all its conditions on " + quote(it.key) + "; for one of several values, write " + it.key +
             "=a,b";
    }
  }
  if (sizes.empty()) return "no number of ranks meets it; for one of several, write ranks=2,4";
  if (ranks.empty() || ranks.front() >= sizes.ranges().back().second)
    return "no rank meets it; ranks are numbered from 0";
  return "";
}

Tags checked_tags(const Tags& tags) {
  Tags checked;
  for (const auto& [given, value] : tags) {
    const std::string key = lower_case(given);
    if (!is_bare(key, "-")) throw Error("the tag " + quote(given) + " may have only letters, digits, _ and -");
    if (!resembled_key(key).empty()) {
      throw Error("the tag " + quote(given) + " is too like kbudget's own key " + quote(resembled_key(key)));
    }
    if (!checked.emplace(key, value).second) throw Error("the tag " + quote(key) + " is given twice");
  }
  return checked;
}

Configuration Configuration::of(const CountsSource& ranks, const Tags& tags) {
  Configuration configuration{"", "", ranks.size(), tags};
  Unpacker(ranks.from_root([&] {
    const Counts counts = ranks.counts(0);
    counts.table().run.require_trust();
    return Packer()(counts.table().run.backend, counts.table().run.kokkos_version).bytes;
  }))(configuration.backend, configuration.kokkos_version);
  return configuration;
}

std::string Configuration::release() const {
  std::vector<std::string> parts = split(kokkos_version, '.');
  parts.resize(std::min<std::size_t>(parts.size(), 2));
  return join(parts, ".");
}

std::string Configuration::known_backend() const { return find_backend(backend) ? backend : "Other"; }

std::string Configuration::device() const { return is_host_backend(backend) ? "" : known_backend(); }

std::string Configuration::conditions() const {
  std::string text = "backend=" + known_backend() + " kokkos=" + release() + " ranks=" + std::to_string(ranks);
  for (const auto& [key, value] : tags) text += " " + Condition{key, "=", {value}}.text();
  return text;
}

Condition Condition::parse(Scanner& scanner) {
  const std::size_t start = scanner.position();
  Condition condition{lower_case(scanner.word("-")), "", {}};
  if (condition.key.empty()) scanner.fail_expecting("a condition such as backend=Cuda");
  const std::string meant = resembled_key(condition.key);
  if (!meant.empty() && meant != condition.key) {
    scanner.fail(start, "unknown key " + quote(condition.key) + did_you_mean(condition.key, own_keys()));
  }
  condition.sign = read_sign(scanner);
  if (condition.sign.empty()) scanner.fail_expecting("=, !=, <, <=, > or >= after the key");
  for (bool more = true; more; more = !is_order(condition) && accept_list_comma(scanner)) {
    const std::size_t position = scanner.position();
    const bool quoted = scanner.sees_text();
    const std::string value = quoted ? scanner.text() : scanner.word(value_signs);
    if (value.empty() && !quoted) scanner.fail_expecting("a value");
    try {
      condition.values.push_back(checked_value(condition, value));
    } catch (const Error& error) {
      scanner.fail(position, error.what());
    }
  }
  return condition;
}

std::vector<Condition> read_conditions(Scanner& scanner) {
  std::vector<Condition> conditions;
  scanner.expect("[", "before conditions");
  for (bool more = true; more; more = !scanner.accept("]")) {
    if (scanner.at_line_end()) scanner.fail(scanner.last_end(), "expected \"]\" before the end of the line");
    conditions.push_back(Condition::parse(scanner));
    if (!scanner.accept(",")) scanner.accept(";");
  }
  return conditions;
}

std::string conditions_text(const std::vector<Condition>& conditions) {
  std::vector<std::string> texts(conditions.size());
  std::transform(conditions.begin(), conditions.end(), texts.begin(), [](const Condition& it) { return it.text(); });
  return join(texts, " ");
}

NumberSet ranks_meeting(const std::vector<Condition>& conditions, const Configuration& run) {
  NumberSet ranks(0, run.ranks - 1);
  for (const Condition& condition : conditions) ranks = ranks.shared_with(condition.ranks_in(run));
  return ranks;
}

std::optional<Configuration> configuration_named(const std::vector<Condition>& conditions) {
  Configuration named{"", "", 0, {}};
  for (const Condition& condition : conditions) {
    if (condition.sign != "=" || condition.values.size() > 1) continue;
    const std::string& value = condition.values[0];
    if (condition.key == "backend") named.backend = value;
    if (condition.key == "kokkos") named.kokkos_version = value;
    if (condition.key == "ranks") named.ranks = to_integer(value).value_or(0);
    if (condition.is_about_tag()) named.tags[condition.key] = value;
  }
  if (named.backend.empty() || named.kokkos_version.empty() || named.ranks == 0) return std::nullopt;
  return named;
}

bool Condition::is_about_tag() const {
  const std::vector<std::string> keys = own_keys();
  return std::find(keys.begin(), keys.end(), key) == keys.end();
}

NumberSet Condition::ranks_in(const Configuration& configuration) const {
  if (key == "rank") return numbers_meeting(*this, configuration.ranks - 1);
  return holds_for(*this, configuration) ? NumberSet(0, configuration.ranks - 1) : NumberSet();
}

std::string Condition::text() const {
  std::vector<std::string> written = values;
  for (std::string& value : written) {
    if (!is_bare(value, value_signs) || starts_with(value, "//")) value = quote(value);
  }
  return key + sign + join(written, ",");
}

}  // namespace kbudget::detail
