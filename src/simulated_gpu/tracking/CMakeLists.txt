# Unoptimized, the hooks would call instances of standard templates that the program has compiled with hooks.
add_compile_options(-O2)

# The counting library has these too. In object files of their own, a program takes them from either archive.
set(stack_sources ../../stacks/call_stack.cpp ../../stacks/stack_cache.cpp)
set_source_files_properties(${stack_sources} DIRECTORY . ../.. PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(kbudget_tracking OBJECT access_log.cpp byte_set.cpp dual_views.cpp host_accesses.cpp intact_copies.cpp
  interface.cpp kernel_footprint.cpp kernels.cpp observing.cpp operations.cpp origins.cpp page_probe.cpp process_tracker.cpp
  sampling.cpp settings.cpp tracker.cpp unfinished_work.cpp unread_writes.cpp unseen_reads.cpp
  ${stack_sources})
target_compile_features(kbudget_tracking PUBLIC cxx_std_17)

add_library(kbudget_memory_hooks STATIC hooks.cpp)
target_compile_options(kbudget_memory_hooks PRIVATE -fno-builtin -fno-lto)
target_link_libraries(kbudget_memory_hooks PUBLIC kbudget_simulated_gpu_runtime PRIVATE ${CMAKE_DL_LIBS})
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
target_link_libraries(kbudget_memory_tracking INTERFACE kbudget_memory_hooks)
kbudget_component(memory_tracking kbudget_memory_tracking)
include(${PROJECT_SOURCE_DIR}/cmake/KbudgetMemoryTracking.cmake)
kbudget_drop_memory_tracking_if_unwanted(kbudget_memory_tracking)

# For a Makefile, which may compile and link in one command. -Wp hands the flag to the compiler proper alone.
get_target_property(is_tracking kbudget_memory_tracking INTERFACE_COMPILE_DEFINITIONS)
if(is_tracking)
  list(TRANSFORM ${CMAKE_CXX_COMPILER_ID}_flags REPLACE "^-fsanitize" "-Wp,-fsanitize" OUTPUT_VARIABLE flags)
  set_property(GLOBAL PROPERTY KBUDGET_TRACKING_FLAGS -DKBUDGET_TRACK_MEMORY=1 ${flags})
endif()
