// The functions that Kokkos looks up in a library named by KOKKOS_TOOLS_LIBS.

#include <cstddef>
#include <cstdio>
#include <exception>

#include "counting/callbacks.hpp"
#include "tool/callback_monitor.hpp"
#include "tool/kokkos_slots.hpp"
#include "tool/next_tool.hpp"
#include "tool/process_counter.hpp"

namespace kbudget::detail {
namespace {

using Hooks = Callbacks<ToolSlots, SpaceHandle, CallbackMonitor>;

ProcessCounter* counter = nullptr;  // Never destroyed: an exit handler may finalize Kokkos.
ToolActions kokkos_actions{};
std::uint64_t kokkos_interface = 0;
int load_position = 0;
// The next tool may keep them and change them later.
ToolSettings next_settings{};
// Kokkos loads the tool before it overwrites them.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const std::optional<CallbackTable> earlier_callbacks = ask_for_callbacks();

void follow_next_tool() {
  Hooks::next = next_tool_slots();
  Hooks::apply_settings(anyone_listens(end_channel));
}

// An exception must not reach Kokkos. Without a whole report no check passes.
template <class Work>
void guarded(const Work& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kbudget: %s\n", error.what());
  }
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define KBUDGET_EXPORT_CALLBACK(slot, symbol, channel, handler, fenced, parameters, arguments) \
  void kokkosp_##symbol parameters { Hooks::on_##slot arguments; }
KBUDGET_FOR_EACH_CALLBACK(KBUDGET_EXPORT_CALLBACK)
#undef KBUDGET_EXPORT_CALLBACK
// NOLINTEND(bugprone-macro-parentheses)

void kokkosp_finalize_library();

void kokkosp_init_library(int position, std::uint64_t version, std::uint32_t device_count, void* devices) {
  kokkos_interface = version;
  load_position = position;
  bool has_next_library = false;
  guarded([&] {
    if (TestName name = TestName::of_this_process(); !name.runs_no_tests) counter = new ProcessCounter(std::move(name));
    has_next_library = load_next_tool(position);
    if (!has_next_library && position == 0 && earlier_callbacks) keep_earlier_callbacks(*earlier_callbacks);
  });
  follow_next_tool();
  call_next_tool(__func__, has_next_library ? position + 1 : position, version, device_count, devices);
}

void kokkosp_request_tool_settings(std::uint32_t count, ToolSettings* settings) {
  if (load_position == 0) {
    guarded([&] {
      share_slots(settings, reinterpret_cast<void*>(kokkosp_init_library),
                  reinterpret_cast<void*>(kokkosp_finalize_library), follow_next_tool);
    });
  }
  next_settings = *settings;
  Hooks::next_wants_fences = &next_settings.requires_global_fencing;
  call_next_tool(__func__, count, &next_settings);
  settings->requires_global_fencing = false;
}

void kokkosp_provide_tool_programming_interface(std::uint32_t count, ToolActions actions) {
  kokkos_actions = actions;
  Hooks::tool_fence = [] { kokkos_actions.fence(0); };
  Hooks::fence_for_timing = counter != nullptr && counter->wants_fences();
  call_next_tool(__func__, count, actions);
}

void kokkosp_declare_metadata(const char* key, const char* value) {
  if (counter != nullptr) guarded([&] { counter->declare(key, value); });
  call_next_tool(__func__, key, value);
}

void kokkosp_finalize_library() {
  stop_sharing_slots();
  guarded([&] {
    if (counter == nullptr) return;
    std::vector<void*> counting;
    // The monitor tests the fence callback with a fence of its own.
    const auto list = [&](auto* callback, Channel channel) {
      if (channel != end_channel && channel != fence_channel) counting.push_back(reinterpret_cast<void*>(callback));
    };
#define KBUDGET_LIST_CALLBACK(slot, symbol, channel, ...) list(kokkosp_##symbol, channel);
    KBUDGET_FOR_EACH_CALLBACK(KBUDGET_LIST_CALLBACK)
#undef KBUDGET_LIST_CALLBACK
    counter->finish(
        load_position != 0
            ? "another tool comes before kbudget in KOKKOS_TOOLS_LIBS and may have dropped events; put kbudget first"
            : CallbackMonitor::find_fault(kokkos_interface, kokkos_actions, find_replaced(counting)));
  });
  call_next_tool(__func__);
}

// The rest only concerns the next tool.

void kokkosp_parse_args(int argc, char** argv) { call_next_tool(__func__, argc, argv); }

void kokkosp_print_help(char* program) {
  std::puts("kbudget's tool takes no arguments; see kbudget run --help");
  call_next_tool(__func__, program);
}

void kokkosp_create_profile_section(const char* name, std::uint32_t* id) { call_next_tool(__func__, name, id); }

void kokkosp_start_profile_section(std::uint32_t id) { call_next_tool(__func__, id); }

void kokkosp_stop_profile_section(std::uint32_t id) { call_next_tool(__func__, id); }

void kokkosp_destroy_profile_section(std::uint32_t id) { call_next_tool(__func__, id); }

void kokkosp_dual_view_sync(const char* label, const void* address, bool to_device) {
  call_next_tool(__func__, label, address, to_device);
}

void kokkosp_dual_view_modify(const char* label, const void* address, bool on_device) {
  call_next_tool(__func__, label, address, on_device);
}

void kokkosp_declare_input_type(const char* name, std::size_t id, void* info) {
  call_next_tool(__func__, name, id, info);
}

void kokkosp_declare_output_type(const char* name, std::size_t id, void* info) {
  call_next_tool(__func__, name, id, info);
}

void kokkosp_request_values(std::size_t context, std::size_t input_count, const void* inputs, std::size_t output_count,
                            void* outputs) {
  call_next_tool(__func__, context, input_count, inputs, output_count, outputs);
}

void kokkosp_begin_context(std::size_t context) { call_next_tool(__func__, context); }

void kokkosp_end_context(std::size_t context, TuningValue value) { call_next_tool(__func__, context, value); }

void kokkosp_declare_optimization_goal(std::size_t context, TuningGoal goal) {
  call_next_tool(__func__, context, goal);
}

}  // extern "C"
// NOLINTEND(misc-use-internal-linkage)

}  // namespace kbudget::detail
