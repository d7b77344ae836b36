#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>
#include <utility>

#include "model/table.hpp"
#include "util/json_text.hpp"

// How kbudget's values are written in all its JSON formats.

namespace kbudget::detail {

using Json = nlohmann::ordered_json;

inline constexpr auto timing_names =
    traits_table<Named<Timing>>({{Timing::off, "off"}, {Timing::host, "host"}, {Timing::fenced, "fenced"}});
inline constexpr ByMeasure<const char*> visit_group_keys = {"by_count", "by_bytes"};

inline Json json_of(const std::string& text) { return to_unicode(text); }
inline Json json_of(Kind kind) { return kinds[kind].name; }
inline Json json_of(HazardKind kind) { return hazard_kinds[kind].name; }
inline Json json_of(HazardForm form) { return hazard_forms[form].name; }
inline Json json_of(UseKind kind) { return use_kinds[kind].name; }
inline Json json_of(Waste waste) { return waste_kinds[waste].name; }
inline Json json_of(MemoryTracking tracking) { return memory_tracking_names[tracking].name; }
inline Json json_of(const SharedValue<HazardUses>& hazard);
inline Json json_of(Timing timing) { return timing_names[timing].name; }
inline Json json_of(BackendSet backends) { return backends.names(); }
inline Json json_of(const NumberSet& numbers) { return numbers.ranges(); }
inline Json json_of(const std::map<std::string, std::int64_t>& numbers) { return numbers; }
inline Json json_of(const SharedValue<Action>& cause);

/// A number, a struct with fields, or a list.
template <class Value>
Json json_of(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else if constexpr (has_fields<Value>) {
    Json object = Json::object();
    for_each_field<Value>([&](const char* name, auto member) { object[name] = json_of(value.*member); });
    return object;
  } else {
    Json list = Json::array();
    for (const auto& element : value) list.push_back(json_of(element));
    return list;
  }
}

inline Json json_of(const SharedValue<HazardUses>& hazard) { return hazard ? json_of(*hazard) : Json(); }

/// Adds the fields of `value` that are not as in a new `Struct`.
template <class Struct>
void put_given_fields(Json& object, const Struct& value) {
  const Struct usual;
  for_each_field<Struct>([&](const char* name, auto member) {
    if (!(value.*member == usual.*member)) object[name] = json_of(value.*member);
  });
}

inline Json json_of(const SharedValue<Action>& cause) {
  if (!cause) return nullptr;
  Json object = {{"kind", json_of(cause->kind)}};
  put_given_fields(object, *cause);
  return object;
}

inline std::string one_line(const Json& value) { return value.dump(-1, ' ', true); }

/// The text of an object, with one line for each member and for each element of its lists of objects.
class JsonLayout {
 public:
  explicit JsonLayout(const Json& first_members) {
    for (const auto& [key, value] : first_members.items()) {
      if (value.is_array() && !value.empty() && value[0].is_structured()) {
        add_list(key, value, one_line);
      } else {
        add_key(key);
        text_ += one_line(value);
      }
    }
  }

  template <class Elements, class ToLine>
  void add_list(const std::string& key, const Elements& elements, const ToLine& to_line) {
    add_key(key);
    const char* before = "[\n ";
    for (const auto& element : elements) text_ += std::exchange(before, ",\n ") + to_line(element);
    text_ += elements.empty() ? "[]" : "\n]";
  }

  [[nodiscard]] std::string text() const { return text_ + "\n}\n"; }

 private:
  void add_key(const std::string& key) { text_ += (text_.empty() ? "{\n\"" : ",\n\"") + key + "\": "; }

  std::string text_;
};

inline std::string lay_out(const Json& object) { return JsonLayout(object).text(); }

}  // namespace kbudget::detail
