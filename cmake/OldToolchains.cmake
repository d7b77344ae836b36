# What the compilers and linkers of older clusters need.

include(CheckCXXSourceCompiles)
include(CheckLinkerFlag)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_QUIET TRUE)

# GCC 8 has <filesystem> in a library of its own. A trial link cannot tell: it may find a newer libstdc++, whose
# functions of the same names then crash.
check_cxx_source_compiles("#include <cstddef>
static_assert(_GLIBCXX_RELEASE < 9, \"\");
int main() {}" KBUDGET_NEEDS_STDCXXFS)
if(KBUDGET_NEEDS_STDCXXFS)
  link_libraries(stdc++fs)
endif()

check_linker_flag(CXX LINKER:--export-dynamic-symbol=main KBUDGET_LINKER_EXPORTS_SINGLE_SYMBOLS)
cmake_pop_check_state()

# Lets a loaded library find these symbols in a program that links `target`. GNU ld before 2.35 can only export all.
function(kbudget_export_from_programs target)
  if(KBUDGET_LINKER_EXPORTS_SINGLE_SYMBOLS)
    list(TRANSFORM ARGN PREPEND LINKER:--export-dynamic-symbol= OUTPUT_VARIABLE options)
  else()
    set(options LINKER:--export-dynamic)
  endif()
  target_link_options(${target} INTERFACE ${options})
endfunction()
