#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/number_set.hpp"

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
    } else {
      put(value.size());
      for (const auto& element : value) put(element);
    }
  }
  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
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
  void get(NumberSet& numbers) {
    for (const auto& [first, last] : next<std::vector<NumberSet::Range>>()) numbers.add(first, last);
  }

  std::string_view bytes_;
};

}  // namespace kbudget::detail
