#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "util/fields.hpp"
#include "util/number_set.hpp"
#include "util/shared_value.hpp"

// Values as bytes, to send between processes of one program.

namespace kbudget::detail {

class Packer {
 public:
  template <class... Values>
  Packer& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }

  std::string bytes;

 private:
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof(Value));
    } else if constexpr (has_fields<Value>) {
      for_each_field<Value>([&](const char* /*name*/, auto member) { this->put(value.*member); });
    } else {
      put(value.size());
      for (const auto& element : value) put(element);
    }
  }
  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }
  template <class Value>
  void put(const SharedValue<Value>& maybe) {
    put(static_cast<bool>(maybe));
    if (maybe) put(*maybe);
  }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  void put(const NumberSet& numbers) { put(numbers.ranges()); }
};

/// Reads what a `Packer` wrote, in the same order. Adds to containers, so that the shares of several processes merge.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class... Values>
  Unpacker& operator()(Values&... values) {
    (get(values), ...);
    return *this;
  }

  template <class Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }

  [[nodiscard]] bool done() const { return bytes_.empty(); }

 private:
  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes_.copy(reinterpret_cast<char*>(&value), sizeof(Value));
      bytes_.remove_prefix(sizeof(Value));
    } else if constexpr (has_fields<Value>) {
      for_each_field<Value>([&](const char* /*name*/, auto member) { this->get(value.*member); });
    } else {
      for (auto left = next<std::size_t>(); left > 0; --left) {
        value.insert(value.end(), next<typename Value::value_type>());
      }
    }
  }
  template <class Key, class Value>
  void get(std::map<Key, Value>& map) {
    for (auto left = next<std::size_t>(); left > 0; --left) get(map[next<Key>()]);
  }
  template <class First, class Second>
  void get(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }
  template <class Value>
  void get(SharedValue<Value>& maybe) {
    if (next<bool>()) maybe = SharedValue<Value>(next<Value>());
  }
  void get(std::string& text) {
    const auto size = next<std::size_t>();
    text += bytes_.substr(0, size);
    bytes_.remove_prefix(size);
  }
  void get(NumberSet& numbers) {
    for (const auto& [first, last] : next<std::vector<NumberSet::Range>>()) numbers.add(first, last);
  }

  std::string_view bytes_;
};

}  // namespace kbudget::detail
