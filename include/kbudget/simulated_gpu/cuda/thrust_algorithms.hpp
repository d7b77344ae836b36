// Thrust's sorts and scans. On the device each is one kernel on its policy's stream.
#pragma once
#pragma GCC system_header

#include <Kokkos_Core.hpp>
#include <numeric>
#include <optional>

#include "thrust_basics.hpp"

// The algorithms themselves, for one thread.
namespace kbudget::detail::gpu::serial {

template <class Iterator>
auto elements_from(Iterator first) {
  return [first](std::size_t i) -> auto& { return *(first + static_cast<std::ptrdiff_t>(i)); };
}

template <class Keys, class Less = std::less<>>
void sort(Keys first, Keys last, Less less = {}) {
  sort_by_keys(static_cast<std::size_t>(last - first), less, elements_from(first));
}

template <class Keys, class Values, class Less = std::less<>>
void sort_by_key(Keys first, Keys last, Values values, Less less = {}) {
  sort_by_keys(static_cast<std::size_t>(last - first), less, elements_from(first), elements_from(values));
}

/// Starts anew from `start` at each key that is not `equal` to the one before. Without a `start` it is inclusive.
template <class Keys, class Values, class Out, class Sum, class Equal, class Add>
Out scan_by_key(Keys key, Keys last, Values value, Out out, std::optional<Sum> start, Equal equal, Add add) {
  std::optional<typename std::iterator_traits<Keys>::value_type> previous;
  std::optional<Sum> sum;
  for (; key != last; ++key, ++value, ++out) {
    if (!previous || !equal(*previous, *key)) sum = start;
    previous = *key;
    const std::optional<Sum> before = sum;
    sum = before ? Sum(add(*before, *value)) : Sum(*value);
    *out = start ? *before : *sum;
  }
  return out;
}

template <class Keys, class Values, class Out, class Equal = std::equal_to<>, class Add = std::plus<>>
Out inclusive_scan_by_key(Keys first, Keys last, Values values, Out out, Equal equal = {}, Add add = {}) {
  using Sum = typename std::iterator_traits<Values>::value_type;
  return scan_by_key(first, last, values, out, std::optional<Sum>(), equal, add);
}

template <class Keys, class Values, class Out, class Sum = typename std::iterator_traits<Values>::value_type,
          class Equal = std::equal_to<>, class Add = std::plus<>>
Out exclusive_scan_by_key(Keys first, Keys last, Values values, Out out, Sum start = {}, Equal equal = {},
                          Add add = {}) {
  return scan_by_key(first, last, values, out, std::optional(start), equal, add);
}

template <class In, class Out, class Add = std::plus<>>
Out inclusive_scan(In first, In last, Out out, Add add = {}) {
  return std::inclusive_scan(first, last, out, add);
}

template <class In, class Out, class Sum, class Add>
Out inclusive_scan(In first, In last, Out out, Sum start, Add add) {
  return std::inclusive_scan(first, last, out, add, start);
}

template <class In, class Out, class Sum = typename std::iterator_traits<In>::value_type, class Add = std::plus<>>
Out exclusive_scan(In first, In last, Out out, Sum start = {}, Add add = {}) {
  return std::exclusive_scan(first, last, out, start, add);
}

template <class In, class Out, class Transform, class Add>
Out transform_inclusive_scan(In first, In last, Out out, Transform transform, Add add) {
  return std::transform_inclusive_scan(first, last, out, add, transform);
}

template <class In, class Out, class Transform, class Sum, class Add>
Out transform_exclusive_scan(In first, In last, Out out, Transform transform, Sum start, Add add) {
  return std::transform_exclusive_scan(first, last, out, start, add, transform);
}

}  // namespace kbudget::detail::gpu::serial

namespace kbudget::detail::gpu {

template <class Argument>
inline constexpr bool is_device_ptr = false;
template <class Value>
inline constexpr bool is_device_ptr<thrust::device_ptr<Value>> = true;

template <class Argument>
auto unwrapped(const Argument& argument) {
  if constexpr (is_device_ptr<Argument>) {
    return argument.get();
  } else {
    return argument;
  }
}

template <class Algorithm, class... Arguments>
auto run_thrust(const char* label, const Algorithm& algorithm, ThrustOnDevice policy, Arguments... arguments) {
  using Result = typename std::conditional_t<std::is_void_v<decltype(algorithm(unwrapped(arguments)...))>,
                                             std::common_type<void>, std::invoke_result<Algorithm, Arguments...>>::type;
  // In a kernel, Thrust runs on the calling thread.
  if (driver::is_in_kernel()) return static_cast<Result>(algorithm(unwrapped(arguments)...));
  const driver::StreamId stream = driver::stream_id(policy.stream);
  if (stream == driver::no_stream) throw std::runtime_error(std::string(label) + " got a stream that does not exist");
  std::optional<std::conditional_t<std::is_void_v<Result>, bool, Result>> result;
  run_library_kernel(stream, label, [=, &result] {
    driver::note_own_memory(&result, sizeof(result));
    if constexpr (std::is_void_v<Result>) {
      algorithm(unwrapped(arguments)...);
    } else {
      result.emplace(algorithm(unwrapped(arguments)...));
    }
  });
  if (policy.waits) driver::fence(stream, "Kokkos::SimulatedGPU: Thrust waits for its stream");
  if constexpr (!std::is_void_v<Result>) return *result;
}

template <class Algorithm, class... Arguments>
auto run_thrust(const char* /*label*/, const Algorithm& algorithm, ThrustOnHost /*policy*/, Arguments... arguments) {
  return algorithm(arguments...);
}

/// With no policy, it runs on the device only for a `device_ptr`.
template <class Algorithm, class... Arguments>
auto run_thrust(const char* label, const Algorithm& algorithm, Arguments... arguments) {
  using Policy = std::conditional_t<(is_device_ptr<Arguments> || ...), ThrustOnDevice, ThrustOnHost>;
  return run_thrust(label, algorithm, Policy(), arguments...);
}

}  // namespace kbudget::detail::gpu

#define KBUDGET_THRUST_ALGORITHM(name, implementation)                                                            \
  template <class... Arguments>                                                                                   \
  auto name(Arguments... arguments) {                                                                             \
    return ::kbudget::detail::gpu::run_thrust(                                                                    \
        "thrust::" #name, [](auto... given) { return ::kbudget::detail::gpu::serial::implementation(given...); }, \
        arguments...);                                                                                            \
  }

namespace thrust {
KBUDGET_THRUST_ALGORITHM(sort, sort)
KBUDGET_THRUST_ALGORITHM(stable_sort, sort)
KBUDGET_THRUST_ALGORITHM(sort_by_key, sort_by_key)
KBUDGET_THRUST_ALGORITHM(stable_sort_by_key, sort_by_key)
KBUDGET_THRUST_ALGORITHM(inclusive_scan, inclusive_scan)
KBUDGET_THRUST_ALGORITHM(exclusive_scan, exclusive_scan)
KBUDGET_THRUST_ALGORITHM(inclusive_scan_by_key, inclusive_scan_by_key)
KBUDGET_THRUST_ALGORITHM(exclusive_scan_by_key, exclusive_scan_by_key)
KBUDGET_THRUST_ALGORITHM(transform_inclusive_scan, transform_inclusive_scan)
KBUDGET_THRUST_ALGORITHM(transform_exclusive_scan, transform_exclusive_scan)
}  // namespace thrust

#undef KBUDGET_THRUST_ALGORITHM
