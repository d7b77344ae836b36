#pragma once

#include <cstddef>
#include <tuple>

namespace kbudget::detail {

template <class... Parameters>
std::tuple<Parameters...> parameters_of(int (*function)(Parameters...));

/// The type of a function's parameter, where the last has the place 1.
template <class Tuple, std::size_t place>
using ParameterFromEnd = std::tuple_element_t<std::tuple_size_v<Tuple> - place, Tuple>;

}  // namespace kbudget::detail

/// Declares parameters with these names, and with the types that the function `f` has. So one list of names serves a
/// call and its large-count form, and any MPI library whichever pointers it has made const.
#define KBUDGET_PARAMETERS(f, ...) \
  KBUDGET_PARAMETERS_BY_COUNT(__VA_ARGS__, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(f, __VA_ARGS__)

#define KBUDGET_PARAMETERS_BY_COUNT(a, b, c, d, e, f, g, h, i, j, k, l, m, count, ...) KBUDGET_PARAMETERS_##count
#define KBUDGET_PARAMETER(f, place) \
  kbudget::detail::ParameterFromEnd<decltype(kbudget::detail::parameters_of(f)), place>
#define KBUDGET_PARAMETERS_1(f, name) KBUDGET_PARAMETER(f, 1) name
#define KBUDGET_PARAMETERS_2(f, name, ...) KBUDGET_PARAMETER(f, 2) name, KBUDGET_PARAMETERS_1(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_3(f, name, ...) KBUDGET_PARAMETER(f, 3) name, KBUDGET_PARAMETERS_2(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_4(f, name, ...) KBUDGET_PARAMETER(f, 4) name, KBUDGET_PARAMETERS_3(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_5(f, name, ...) KBUDGET_PARAMETER(f, 5) name, KBUDGET_PARAMETERS_4(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_6(f, name, ...) KBUDGET_PARAMETER(f, 6) name, KBUDGET_PARAMETERS_5(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_7(f, name, ...) KBUDGET_PARAMETER(f, 7) name, KBUDGET_PARAMETERS_6(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_8(f, name, ...) KBUDGET_PARAMETER(f, 8) name, KBUDGET_PARAMETERS_7(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_9(f, name, ...) KBUDGET_PARAMETER(f, 9) name, KBUDGET_PARAMETERS_8(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_10(f, name, ...) KBUDGET_PARAMETER(f, 10) name, KBUDGET_PARAMETERS_9(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_11(f, name, ...) KBUDGET_PARAMETER(f, 11) name, KBUDGET_PARAMETERS_10(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_12(f, name, ...) KBUDGET_PARAMETER(f, 12) name, KBUDGET_PARAMETERS_11(f, __VA_ARGS__)
#define KBUDGET_PARAMETERS_13(f, name, ...) KBUDGET_PARAMETER(f, 13) name, KBUDGET_PARAMETERS_12(f, __VA_ARGS__)
