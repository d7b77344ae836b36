# Unoptimized, the hooks would call instances of standard templates that the program has compiled with hooks.
add_compile_options(-O2)

add_library(kbudget_tracking OBJECT access_log.cpp byte_set.cpp dual_views.cpp host_accesses.cpp intact_copies.cpp
  interface.cpp kernel_footprint.cpp kernels.cpp observing.cpp operations.cpp origins.cpp page_probe.cpp process_tracker.cpp
  sampling.cpp settings.cpp tracker.cpp unfinished_work.cpp unread_writes.cpp unseen_reads.cpp
  ../../stacks/call_stack.cpp ../../stacks/stack_cache.cpp)
target_compile_features(kbudget_tracking PUBLIC cxx_std_17)

add_library(kbudget_memory_hooks STATIC hooks.cpp)
target_compile_options(kbudget_memory_hooks PRIVATE -fno-builtin -fno-lto)
target_link_libraries(kbudget_memory_hooks PUBLIC kbudget_simulated_gpu_driver PRIVATE ${CMAKE_DL_LIBS})
target_compile_features(kbudget_memory_hooks PRIVATE cxx_std_17)
kbudget_component(memory_hooks kbudget_memory_hooks)

# The simulated GPU, and a call to the hooks at each access. The flag is for compiling only: linking with it would
# bring in ThreadSanitizer.
set(GNU_flags -fsanitize=thread -U__SANITIZE_THREAD__ -fno-lto -Wno-tsan --param=tsan-instrument-func-entry-exit=0)
set(Clang_flags -fsanitize=thread -fno-sanitize-thread-func-entry-exit -mllvm=-tsan-instrument-read-before-write)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_compile_options(kbudget_memory_hooks PRIVATE -mcx16)
  # Otherwise a memcpy of a known size becomes instructions that have no hook.
  list(APPEND GNU_flags -mstringop-strategy=libcall)
endif()
add_library(kbudget_memory_tracking INTERFACE)
target_compile_definitions(kbudget_memory_tracking INTERFACE KBUDGET_TRACK_MEMORY=1)
target_compile_options(kbudget_memory_tracking INTERFACE
  "$<$<OR:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<COMPILE_LANG_AND_ID:C,GNU>>:${GNU_flags}>"
  "$<$<OR:$<COMPILE_LANG_AND_ID:CXX,Clang,IntelLLVM>,$<COMPILE_LANG_AND_ID:C,Clang,IntelLLVM>>:${Clang_flags}>")
target_link_libraries(kbudget_memory_tracking INTERFACE kbudget_memory_hooks kbudget_callback_setters)
kbudget_component(memory_tracking kbudget_memory_tracking)
include(${PROJECT_SOURCE_DIR}/cmake/KbudgetMemoryTracking.cmake)
kbudget_drop_memory_tracking_if_unwanted(kbudget_memory_tracking)

# For a Makefile, whose compiler is not known, and which may compile and link in one command. -Wp hands the flag to the
# compiler proper alone. Clang ignores a file of specs, and in that file GCC drops Clang's flags and adds its own.
get_target_property(is_tracking kbudget_memory_tracking INTERFACE_COMPILE_DEFINITIONS)
if(is_tracking)
  list(REMOVE_ITEM GNU_flags -fsanitize=thread)
  list(JOIN GNU_flags " " GNU_flags)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/kbudget/simulated_gpu/gcc.specs @ONLY
       CONTENT "*self_spec:\n+ %<mllvm=* @GNU_flags@\n\n")
  set_property(GLOBAL PROPERTY KBUDGET_TRACKING_FLAGS -DKBUDGET_TRACK_MEMORY=1 -Wp,-fsanitize=thread
    "-specs=\${includedir}/kbudget/simulated_gpu/gcc.specs" -mllvm=-tsan-instrument-func-entry-exit=0
    -mllvm=-tsan-instrument-read-before-write -Wno-unused-command-line-argument)
endif()
