#pragma once

#include <tuple>
#include <type_traits>

// A struct that has `static constexpr auto fields()`, a tuple of `Field`s, lists its members that one time. Comparing,
// packing for other ranks, and reading and writing JSON all follow the list.

namespace kbudget::detail {

template <class Owner, class Value>
struct Field {
  const char* name;  ///< Its key in JSON.
  Value Owner::* member;
};

template <class Owner, class Value>
Field(const char*, Value Owner::*) -> Field<Owner, Value>;

template <class Struct, class = void>
inline constexpr bool has_fields = false;
template <class Struct>
inline constexpr bool has_fields<Struct, std::void_t<decltype(Struct::fields())>> = true;

/// Calls `visit(name, member pointer)` for each.
template <class Struct, class Visit>
void for_each_field(const Visit& visit) {
  std::apply([&](const auto&... field) { (visit(field.name, field.member), ...); }, Struct::fields());
}

/// The fields as a tuple of references, which compares.
template <class Struct>
auto tie_fields(const Struct& value) {
  return std::apply([&](const auto&... field) { return std::tie(value.*field.member...); }, Struct::fields());
}

}  // namespace kbudget::detail
