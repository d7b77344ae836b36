#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "model/hazard.hpp"
#include "sanitizer/shadow/page_pattern.hpp"
#include "stacks/call_stack.hpp"

namespace kbudget::detail {

/// What keeps an access apart from others that have the same guard: nothing, being atomic, or a lock by its address.
using Guard = Address;
inline constexpr Guard no_guard = 0;
inline constexpr Guard atomic_guard = 1;

using PlaceId = ShadowValue;
using SharedStack = std::shared_ptr<const CallStack>;

/// Numbers the places in the program that use memory, so that shadow memory can name them. A number lasts for ever.
class Places {
 public:
  /// For a use that was not seen, or that can be no part of a hazard.
  static constexpr PlaceId unknown = 1;

  struct Place {
    UseKind kind = UseKind::none;
    std::string label{};  ///< Of a kernel; the name of an MPI call.
    SharedStack stack{};
    PlaceId launch = 0;  ///< Of an access in a kernel, whose `stack` ends where the kernel begins.
    Guard guard = no_guard;
  };

  /// A launch, a copy, an access by host code or the like.
  PlaceId of_call(UseKind kind, const std::string& label, const SharedStack& stack);
  PlaceId in_kernel(PlaceId launch, const SharedStack& stack, Guard guard);

  /// Stands for two accesses to a byte in the same direction: the later one, unless that would hide a race.
  PlaceId stricter(PlaceId earlier, PlaceId later);

  const Place& operator[](PlaceId id) const { return places_[id]; }

 private:
  PlaceId add(Place place);

  std::deque<Place> places_{2};
  std::map<std::pair<std::uint64_t, UseKind>, std::map<std::string, PlaceId>> calls_;  ///< By stack, then by label.
  std::map<std::pair<std::uint64_t, UseKind>, PlaceId> further_labels_;
  std::map<std::tuple<PlaceId, std::uint64_t, Guard>, PlaceId> in_kernels_;
};

}  // namespace kbudget::detail
