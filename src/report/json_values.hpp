#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "report/json_text.hpp"

namespace kbudget::detail {

using Json = nlohmann::ordered_json;

template <class Texts>
Json json_texts(const Texts& texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(to_unicode(text));
  return list;
}

/// One line for each member of `object` and for each element of its arrays of objects.
inline std::string lay_out(const Json& object) {
  std::string out;
  for (const auto& [key, value] : object.items()) {
    out += (out.empty() ? "{\n\"" : ",\n\"") + key + "\": ";
    if (!value.is_array() || value.empty() || !value[0].is_structured()) {
      out += value.dump(-1, ' ', true);
      continue;
    }
    for (const Json& element : value) out += (&element == &value[0] ? "[\n " : ",\n ") + element.dump(-1, ' ', true);
    out += "\n]";
  }
  return out + "\n}\n";
}

}  // namespace kbudget::detail
