# Unoptimized, the hooks would call instances of standard templates that the program has compiled with hooks.
add_compile_options(-O2)

add_library(kbudget_sanitizer OBJECT
  shadow/access_cells.cpp shadow/atomic_order.cpp shadow/byte_map.cpp shadow/device_arena.cpp shadow/dual_views.cpp
  shadow/huge_pages.cpp shadow/kernel_order.cpp shadow/known_memory.cpp shadow/memory_values.cpp
  shadow/page_pattern.cpp shadow/places.cpp shadow/poison.cpp shadow/sites.cpp shadow/unfinished_work.cpp
  shadow/view_shape.cpp
  checks/invalid_memory.cpp checks/kernel_hazards.cpp checks/kernel_races.cpp checks/races.cpp
  checks/repeated_copies.cpp checks/stale.cpp checks/uninitialized.cpp checks/unread_writes.cpp
  checks/unwritten_reads.cpp checks/wasted_writes.cpp checks/wrong_side.cpp
  instrumentation/access_recorder.cpp instrumentation/arrivals.cpp instrumentation/current_stack.cpp
  instrumentation/host_accesses.cpp instrumentation/host_memory.cpp instrumentation/host_values.cpp
  instrumentation/kernel_accesses.cpp instrumentation/kernel_footprint.cpp instrumentation/kernel_memory.cpp
  instrumentation/kernel_threads.cpp instrumentation/page_probe.cpp instrumentation/program_variables.cpp
  instrumentation/running_kernel.cpp instrumentation/scanf_targets.cpp instrumentation/thread_state.cpp
  instrumentation/unseen_reads.cpp
  checker.cpp interface.cpp locked_checker.cpp operations.cpp settings.cpp
  ../stacks/call_stack.cpp ../stacks/elf_file.cpp ../stacks/stack_cache.cpp)
target_compile_features(kbudget_sanitizer PUBLIC cxx_std_17)

set(hooks accesses.cpp atomics.cpp c_library.cpp formatted_input.cpp heap.cpp)
list(TRANSFORM hooks PREPEND instrumentation/hooks/)
add_library(kbudget_memory_hooks STATIC ${hooks})
# One object file, so that a linker that takes one hook takes them all.
set_target_properties(kbudget_memory_hooks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(kbudget_memory_hooks PRIVATE -fno-builtin -fno-lto -fno-plt -fno-stack-protector -U_FORTIFY_SOURCE)
target_link_libraries(kbudget_memory_hooks PUBLIC kbudget_simulated_gpu_driver PRIVATE ${CMAKE_DL_LIBS})
target_compile_features(kbudget_memory_hooks PRIVATE cxx_std_17)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS instrumentation/hooks/formatted_input.cpp)
file(READ instrumentation/hooks/formatted_input.cpp text)
string(REGEX MATCHALL "_ZNSi[A-Za-z0-9_]+" extractors "${text}")
list(JOIN extractors ",--wrap=" extractors)
target_link_options(kbudget_memory_hooks INTERFACE -Wl,--wrap=${extractors})
kbudget_component(memory_hooks kbudget_memory_hooks)

# The simulated GPU, and a call to the hooks at each access. The flags are for compiling only: linking with them would
# bring in the real sanitizers.
# -fipa-sra would move a function's loads to the line of its caller.
set(GNU_flags -U__SANITIZE_THREAD__ -fno-lto -fno-ipa-sra -Wno-tsan --param=tsan-distinguish-volatile=1
    -fno-builtin-memcpy -fno-builtin-memmove
    -fno-builtin-memset -fno-builtin-memcmp -includekbudget/simulated_gpu/wrapping/block_operations.h)
# Clang's ThreadSanitizer leaves out vectors and `long double`, so AddressSanitizer's hooks are used for all but atomics.
# A vectorized loop may also load the gaps between the elements that it needs, and a hoisted load loses its line.
# Scratch that has run out is a null pointer, and Clang would take the path that uses one for impossible.
set(Clang_own_flags -fsanitize=kernel-address -finstrument-functions-after-inlining -fno-delete-null-pointer-checks)
set(LLVM_flags -tsan-instrument-memory-accesses=0 -tsan-instrument-memintrinsics=0 -tsan-instrument-func-entry-exit=0
    -asan-instrumentation-with-call-threshold=0 -asan-instrument-atomics=0 -asan-opt=0 -asan-use-stack-safety=0
    -asan-stack=0 -asan-instrument-dynamic-allocas=0 -asan-globals=0 -force-vector-width=1 -slp-threshold=1000000
    -licm-mssa-optimization-cap=0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_compile_options(kbudget_memory_hooks PRIVATE -mcx16)
endif()
list(JOIN Clang_own_flags " -Xclang " own)
list(JOIN LLVM_flags " -mllvm " of_llvm)
add_library(kbudget_memory_tracking INTERFACE)
target_compile_definitions(kbudget_memory_tracking INTERFACE KBUDGET_TRACK_MEMORY=1)
set(is_gcc "$<OR:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<COMPILE_LANG_AND_ID:C,GNU>>")
set(is_clang "$<OR:$<COMPILE_LANG_AND_ID:CXX,Clang,IntelLLVM>,$<COMPILE_LANG_AND_ID:C,Clang,IntelLLVM>>")
target_compile_options(kbudget_memory_tracking INTERFACE "$<${is_gcc}:-fsanitize=thread;${GNU_flags}>"
  "$<${is_clang}:-fsanitize=thread;SHELL:-Xclang ${own} -mllvm ${of_llvm}>")
target_link_libraries(kbudget_memory_tracking INTERFACE kbudget_memory_hooks kbudget_callback_setters)
kbudget_component(memory_tracking kbudget_memory_tracking)
include(${PROJECT_SOURCE_DIR}/cmake/KbudgetMemoryTracking.cmake)
kbudget_drop_memory_tracking_if_unwanted(kbudget_memory_tracking)

# For a Makefile, whose compiler is not known, and which may compile and link in one command. -Wp hands the flag to the
# compiler proper alone. Clang ignores a file of specs, and in that file GCC drops Clang's flags and adds its own.
get_target_property(is_tracking kbudget_memory_tracking INTERFACE_COMPILE_DEFINITIONS)
if(is_tracking)
  list(JOIN GNU_flags " " GNU_flags)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/kbudget/simulated_gpu/gcc.specs @ONLY
       CONTENT "*self_spec:\n+ %<mllvm=* %<Xclang=* @GNU_flags@\n\n")
  list(TRANSFORM Clang_own_flags PREPEND -Xclang=)
  list(TRANSFORM LLVM_flags PREPEND -mllvm=)
  set_property(GLOBAL PROPERTY KBUDGET_TRACKING_FLAGS -DKBUDGET_TRACK_MEMORY=1 -Wp,-fsanitize=thread
    "-specs=\${includedir}/kbudget/simulated_gpu/gcc.specs" ${Clang_own_flags} ${LLVM_flags}
    -Wno-unused-command-line-argument)
endif()
