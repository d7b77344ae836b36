// Observes MPI's communication calls through its profiling interface. All wrappers are in this one file, so that a
// linker that takes one symbol of it takes them all.

#include <mpi.h>

#include <atomic>
#include <cstdint>

#include "counting/mpi_hook.hpp"
#include "mpi/message_sizes.hpp"
#include "mpi/tracked_call.hpp"
#include "util/at_exit.hpp"

namespace kbudget::detail {
namespace {

std::atomic<KbudgetMpiReader*> readers{nullptr};
std::atomic<bool> saw_init{false};

// Some MPI libraries make one call out of others.
thread_local bool inside_call = false;

template <class Bytes, class Call>
int observe(const char* name, const Bytes& bytes, const Call& call) {
  KbudgetMpiReader* const first = readers.load(std::memory_order_acquire);
  bool wanted = false;
  for (const KbudgetMpiReader* reader = first; reader != nullptr; reader = reader->next) {
    wanted |= reader->is_listening();
  }
  if (!wanted || inside_call) return call();
  inside_call = true;
  const AtExit done([&] {
    for (const KbudgetMpiReader* reader = first; reader != nullptr; reader = reader->next) reader->end();
    inside_call = false;
  });
  const std::int64_t size = bytes();
  for (const KbudgetMpiReader* reader = first; reader != nullptr; reader = reader->next) reader->begin(name, size);
  return call();
}

thread_local bool inside_tracked_call = false;

// Memory is followed whether or not anyone counts, since a request may outlast a counter.
template <class Describe, class Call>
int track(const char* name, const Describe& describe, const Call& call) {
  const KbudgetSanitizer* const sanitizer = find_sanitizer();
  if (sanitizer == nullptr || inside_tracked_call) return call();
  inside_tracked_call = true;
  const AtExit done([] { inside_tracked_call = false; });
  TrackedCall tracked(*sanitizer);
  describe(tracked);
  tracked.begin(name);
  const int status = call();
  tracked.end(status == MPI_SUCCESS);
  return status;
}

}  // namespace
}  // namespace kbudget::detail

using kbudget::detail::message_bytes;
using kbudget::detail::own_rank;
using kbudget::detail::Peers;

using In = const void*;
using Out = void*;
using Ints = const int*;
using Offsets = const MPI_Aint*;
using Type = MPI_Datatype;
using Types = const MPI_Datatype*;
using Comm = MPI_Comm;

#define KBUDGET_UNPACK(...) __VA_ARGS__

#define KBUDGET_TRACK(name, arguments, ...)                                                    \
  kbudget::detail::track(                                                                      \
      "MPI_" #name, [&]([[maybe_unused]] kbudget::detail::TrackedCall& call) { __VA_ARGS__; }, \
      [&] { return PMPI_##name arguments; })

#define KBUDGET_WRAP(name, parameters, arguments, bytes, ...)         \
  extern "C" int MPI_##name parameters {                              \
    return kbudget::detail::observe(                                  \
        "MPI_" #name, [&]() -> std::int64_t { return bytes; },        \
        [&] { return KBUDGET_TRACK(name, arguments, __VA_ARGS__); }); \
  }

// A call and its twin that returns a request.
#define KBUDGET_WRAP_BOTH(name, twin, parameters, arguments, bytes, ...)                                             \
  KBUDGET_WRAP(name, parameters, arguments, bytes, __VA_ARGS__)                                                      \
  KBUDGET_WRAP(twin, (KBUDGET_UNPACK parameters, MPI_Request * request), (KBUDGET_UNPACK arguments, request), bytes, \
               __VA_ARGS__;                                                                                          \
               call.make_request(request))

// A call that is no event, but says who may use a buffer.
#define KBUDGET_WRAP_UNCOUNTED(name, parameters, arguments, ...) \
  extern "C" int MPI_##name parameters { return KBUDGET_TRACK(name, arguments, __VA_ARGS__); }

#define KBUDGET_WRAP_PERSISTENT(name, Buffer, use)                                                   \
  KBUDGET_WRAP_UNCOUNTED(name, (Buffer a, int n, Type t, int peer, int tag, Comm c, MPI_Request* r), \
                         (a, n, t, peer, tag, c, r), call.use(a, n, t, peer);                        \
                         call.make_persistent_request(r))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

#include "model/mpi_calls.def"

// clang-format off
KBUDGET_WRAP_PERSISTENT(Send_init, In, send)
KBUDGET_WRAP_PERSISTENT(Ssend_init, In, send)
KBUDGET_WRAP_PERSISTENT(Bsend_init, In, send)
KBUDGET_WRAP_PERSISTENT(Rsend_init, In, send)
KBUDGET_WRAP_PERSISTENT(Recv_init, Out, receive)
KBUDGET_WRAP_UNCOUNTED(Test, (MPI_Request* r, int* flag, MPI_Status* s), (r, flag, s), call.complete(1, r, {flag}))
KBUDGET_WRAP_UNCOUNTED(Testall, (int n, MPI_Request* r, int* flag, MPI_Status* s), (n, r, flag, s),
                       call.complete(n, r, {flag}))
KBUDGET_WRAP_UNCOUNTED(Testany, (int n, MPI_Request* r, int* index, int* flag, MPI_Status* s), (n, r, index, flag, s),
                       call.complete(n, r, {flag, index}))
KBUDGET_WRAP_UNCOUNTED(Testsome, (int n, MPI_Request* r, int* done, int* indices, MPI_Status* s),
                       (n, r, done, indices, s), call.complete(n, r, {nullptr, indices, done}))
KBUDGET_WRAP_UNCOUNTED(Request_get_status, (MPI_Request r, int* flag, MPI_Status* s), (r, flag, s),
                       call.complete(1, &r, {flag}))
KBUDGET_WRAP_UNCOUNTED(Request_free, (MPI_Request* r), (r), call.free_request(r))
KBUDGET_WRAP_UNCOUNTED(Win_create, (Out b, MPI_Aint n, int unit, MPI_Info info, Comm c, MPI_Win* w),
                       (b, n, unit, info, c, w), call.expose(b, n))
KBUDGET_WRAP_UNCOUNTED(Win_attach, (MPI_Win w, Out b, MPI_Aint n), (w, b, n), call.expose(b, n))
// clang-format on

extern "C" int MPI_Init(int* argc, char*** argv) {
  kbudget::detail::saw_init = true;
  return PMPI_Init(argc, argv);
}

extern "C" int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  kbudget::detail::saw_init = true;
  return PMPI_Init_thread(argc, argv, required, provided);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

extern "C" void kbudget_mpi_subscribe(KbudgetMpiReader* reader) {
  reader->next = kbudget::detail::readers.load();
  while (!kbudget::detail::readers.compare_exchange_weak(reader->next, reader)) continue;
}

extern "C" bool kbudget_mpi_observed() { return kbudget::detail::saw_init; }
