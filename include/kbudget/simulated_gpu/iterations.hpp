// A program whose memory is tracked is compiled with a call at each access. Each kernel's loop also gets a second copy
// without those calls, and the driver says which of the two runs which iterations.
#pragma once

#include <cstdint>

namespace kbudget::detail::gpu::driver {

struct Stretch {
  std::int64_t length;
  bool is_observed;
};

/// Begins the iterations that follow the first `done` of the calling thread's `size`, or ends the last of them.
Stretch next_stretch(std::int64_t done, std::int64_t size);
bool is_stretch_observed();

#if defined(KBUDGET_TRACK_MEMORY) && defined(__OPTIMIZE__)

// Compilers add the calls after inlining, and inline into a function without them only what is marked always_inline.
// So all of the body is first inlined into one such function. A call through a pointer keeps that from being inlined
// itself before it is complete. What cannot be inlined keeps its calls, which then do nothing.
template <class Body, class... Arguments>
[[gnu::always_inline, gnu::flatten]] inline void flattened(const Body& body, Arguments... arguments) {
  body(arguments...);
}

template <class Function, class... Arguments>
[[gnu::no_sanitize("thread")]] inline void call_through(Function* function, const Arguments&... arguments) {
  function(arguments...);
}

template <class Body, class... Arguments>
[[gnu::no_sanitize("thread"), gnu::noinline]] void run_unobserved(const Body& body, Arguments... arguments) {
  call_through(&flattened<Body, Arguments...>, body, arguments...);
}

#else

template <class Body, class... Arguments>
void run_unobserved(const Body& body, Arguments... arguments) {
  body(arguments...);
}

#endif

/// Kernels call their functor only within this. `body(from, to)` runs those iterations in order, on the calling thread.
template <class Body>
void run_iterations(std::int64_t begin, std::int64_t end, const Body& body) {
#ifdef KBUDGET_TRACK_MEMORY
  for (std::int64_t at = begin;;) {
    const Stretch stretch = next_stretch(at - begin, end - begin);
    if (at == end) return;
    if (stretch.is_observed) {
      body(at, at + stretch.length);
    } else {
      run_unobserved(body, at, at + stretch.length);
    }
    at += stretch.length;
  }
#else
  body(begin, end);
#endif
}

/// For a part of an iteration that is called through a pointer, and so is not in the loop's second copy.
template <class Body>
void run_part_of_iteration(const Body& body, int argument) {
#ifdef KBUDGET_TRACK_MEMORY
  if (!is_stretch_observed()) return run_unobserved(body, argument);
#endif
  body(argument);
}

}  // namespace kbudget::detail::gpu::driver
