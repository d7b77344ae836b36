// Kokkos_DualView.hpp is read between this file and leave_dual_view.hpp, which tells the simulated GPU which two Views
// are one DualView. Kokkos has no hook for that, so three names in its header are redirected.
#pragma once
#pragma GCC system_header

#include <Kokkos_Core.hpp>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace kbudget::detail::gpu {

template <class A, class B>
void pair_sides(const A& a, const B& b, const unsigned* marks) {
  constexpr bool a_is_device = std::is_same_v<typename A::memory_space, SimulatedGPUSpace>;
  constexpr bool b_is_device = std::is_same_v<typename B::memory_space, SimulatedGPUSpace>;
  if constexpr (a_is_device && !b_is_device) {
    pair_sides(b, a, marks);
  } else if constexpr (b_is_device && !a_is_device) {
    if (a.span() != b.span() || a.span() == 0) return;
    driver::pair_dual_view(a.data(), b.data(), a.span() * sizeof(*a.data()), marks);
  }
}

/// Passes on the index of a mark, or what the marks are constructed from, at which point the sides do not exist yet.
template <class Host, class Device, class Marks, class Argument>
Argument&& with_sides_paired(const char* function, const Host* host, const Device* device, const Marks* marks,
                             Argument&& argument) {
  if constexpr (std::is_integral_v<std::decay_t<Argument>>) {
    pair_sides(*host, *device, marks->data());
    if (function == std::string_view("clear_sync_state")) driver::clear_sync_state(host->data());
  }
  return std::forward<Argument>(argument);
}

/// Passes on what the host side is constructed from. The other members exist by then.
template <bool IsGivenByUser, class Device, class Marks, class Host>
Host&& with_given_sides_paired(const Device& device, const Marks& marks, Host&& host) {
  if constexpr (IsGivenByUser) pair_sides(host, device, marks.data());
  return std::forward<Host>(host);
}

}  // namespace kbudget::detail::gpu

namespace Kokkos {

template <class... Arguments>
auto impl_create_other_side(const Arguments&... arguments) {
  auto side = create_mirror_view(arguments...);
  kbudget::detail::gpu::pair_sides(side, std::get<sizeof...(Arguments) - 1>(std::tie(arguments...)), nullptr);
  return side;
}

}  // namespace Kokkos

#define create_mirror_view impl_create_other_side
#define modified_flags(...) \
  modified_flags(::kbudget::detail::gpu::with_sides_paired(__func__, &h_view, &d_view, &modified_flags, __VA_ARGS__))
#define h_view(...)                                                                                    \
  h_view(::kbudget::detail::gpu::with_given_sides_paired<std::string_view(#__VA_ARGS__) == "h_view_">( \
      d_view, modified_flags, __VA_ARGS__))
