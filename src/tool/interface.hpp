#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "counting/callback_list.hpp"

// The C interface between Kokkos and a loaded tool. It is the same in every release that reports fences.

namespace kbudget::detail {

struct SpaceHandle {
  char name[64];  // NOLINT(*-avoid-c-arrays): Kokkos' layout.
};

struct ToolSettings {
  bool requires_global_fencing;
  std::array<bool, 255> padding;
};

struct ToolActions {
  void (*fence)(std::uint32_t device_id);
  std::array<void (*)(), 31> padding;
};

/// This and the next are only passed on.
struct TuningValue {
  std::size_t type_id;
  std::array<std::int64_t, 8> value;
  void* metadata;
};

struct TuningGoal {
  std::size_t type_id;
  int goal;
};

/// The callbacks of another tool, for the events that kbudget counts.
struct ToolSlots {
#define KBUDGET_DECLARE_SLOT(slot, symbol, channel, tell, fenced, parameters, arguments) \
  void(*slot) parameters;  // NOLINT(bugprone-macro-parentheses)
  KBUDGET_FOR_EACH_CALLBACK(KBUDGET_DECLARE_SLOT)
#undef KBUDGET_DECLARE_SLOT
};

}  // namespace kbudget::detail
