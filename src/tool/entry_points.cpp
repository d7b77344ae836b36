// The functions that Kokkos looks up in a library named by KOKKOS_TOOLS_LIBS.

#include <cstddef>
#include <cstdio>
#include <exception>

#include "core/callbacks.hpp"
#include "tool/next_tool.hpp"
#include "tool/process_counter.hpp"
#include "tool/theft.hpp"

namespace kbudget::detail {
namespace {

using Hooks = Callbacks<ToolSlots, SpaceHandle>;

ProcessCounter* counter = nullptr;  // Never destroyed: an exit handler may finalize Kokkos.
ToolActions kokkos_actions{};
std::uint64_t kokkos_interface = 0;
int load_position = 0;
bool next_wants_fences = true;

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

void kokkosp_begin_parallel_for(const char* label, std::uint32_t device_id, std::uint64_t* handle) {
  Hooks::begin_kernel<&ToolSlots::begin_parallel_for>(label, device_id, handle);
}

void kokkosp_end_parallel_for(std::uint64_t handle) { Hooks::end_kernel<&ToolSlots::end_parallel_for>(handle); }

void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t device_id, std::uint64_t* handle) {
  Hooks::begin_kernel<&ToolSlots::begin_parallel_reduce>(label, device_id, handle);
}

void kokkosp_end_parallel_reduce(std::uint64_t handle) { Hooks::end_kernel<&ToolSlots::end_parallel_reduce>(handle); }

void kokkosp_begin_parallel_scan(const char* label, std::uint32_t device_id, std::uint64_t* handle) {
  Hooks::begin_kernel<&ToolSlots::begin_parallel_scan>(label, device_id, handle);
}

void kokkosp_end_parallel_scan(std::uint64_t handle) { Hooks::end_kernel<&ToolSlots::end_parallel_scan>(handle); }

void kokkosp_begin_fence(const char* label, std::uint32_t device_id, std::uint64_t* handle) {
  if (!TheftAlarm::on_fence(label, device_id)) Hooks::begin_fence(label, device_id, handle);
}

void kokkosp_end_fence(std::uint64_t handle) {
  if (!TheftAlarm::is_probing()) Hooks::end_fence(handle);
}

void kokkosp_begin_deep_copy(SpaceHandle to_space, const char* to_label, const void* to, SpaceHandle from_space,
                             const char* from_label, const void* from, std::uint64_t bytes) {
  TheftAlarm::on_begin_copy();
  Hooks::begin_deep_copy(to_space, to_label, to, from_space, from_label, from, bytes);
}

void kokkosp_end_deep_copy() {
  TheftAlarm::on_end_copy();
  Hooks::end_deep_copy();
}

void kokkosp_allocate_data(SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
  Hooks::allocate_data(space, label, address, bytes);
}

void kokkosp_deallocate_data(SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
  Hooks::deallocate_data(space, label, address, bytes);
}

void kokkosp_push_profile_region(const char* label) { Hooks::push_region(label); }

void kokkosp_pop_profile_region() { Hooks::pop_region(); }

void kokkosp_profile_event(const char* label) { Hooks::profile_event(label); }

void kokkosp_init_library(int position, std::uint64_t version, std::uint32_t device_count, void* devices) {
  kokkos_interface = version;
  load_position = position;
  guarded([&] {
    counter = new ProcessCounter;
    Hooks::next = load_next_tool(position);
  });
  call_next_tool(__func__, position + 1, version, device_count, devices);
}

void kokkosp_request_tool_settings(std::uint32_t count, ToolSettings* settings) {
  call_next_tool(__func__, count, settings);
  next_wants_fences = settings->requires_global_fencing;
  settings->requires_global_fencing = false;
}

void kokkosp_provide_tool_programming_interface(std::uint32_t count, ToolActions actions) {
  kokkos_actions = actions;
  Hooks::tool_fence = [] { kokkos_actions.fence(0); };
  Hooks::fence_for_next = next_wants_fences;
  Hooks::fence_for_timing = counter != nullptr && counter->wants_fences();
  call_next_tool(__func__, count, actions);
}

void kokkosp_declare_metadata(const char* key, const char* value) {
  if (counter != nullptr) guarded([&] { counter->declare(key, value); });
  call_next_tool(__func__, key, value);
}

void kokkosp_finalize_library() {
  const auto addresses = [](auto*... callbacks) { return std::vector<void*>{reinterpret_cast<void*>(callbacks)...}; };
  guarded([&] {
    if (counter == nullptr) return;
    counter->finish(
        load_position != 0
            ? "another tool comes before kbudget in KOKKOS_TOOLS_LIBS and may have dropped events; put kbudget first"
            : TheftAlarm::verdict(
                  kokkos_interface, kokkos_actions,
                  addresses(kokkosp_begin_parallel_for, kokkosp_begin_parallel_reduce, kokkosp_begin_parallel_scan,
                            kokkosp_begin_deep_copy, kokkosp_allocate_data, kokkosp_deallocate_data,
                            kokkosp_push_profile_region, kokkosp_pop_profile_region, kokkosp_profile_event)));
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
