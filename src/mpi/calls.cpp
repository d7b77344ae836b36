// Observes MPI's communication calls through its profiling interface. All wrappers are in this one file, so that a
// linker that takes one symbol of it takes them all.

#include <mpi.h>

#include <atomic>
#include <cstdint>

#include "core/at_exit.hpp"
#include "core/mpi_hook.hpp"
#include "mpi/message_sizes.hpp"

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

#define KBUDGET_WRAP(name, parameters, arguments, bytes)                                               \
  extern "C" int MPI_##name parameters {                                                               \
    return kbudget::detail::observe(                                                                   \
        "MPI_" #name, [&]() -> std::int64_t { return bytes; }, [&] { return PMPI_##name arguments; }); \
  }

// A call and its twin that returns a request.
#define KBUDGET_WRAP_BOTH(name, twin, parameters, arguments, bytes) \
  KBUDGET_WRAP(name, parameters, arguments, bytes)                  \
  KBUDGET_WRAP(twin, (KBUDGET_UNPACK parameters, MPI_Request * request), (KBUDGET_UNPACK arguments, request), bytes)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
// clang-format off

#define KBUDGET_WRAP_SEND(name, twin) \
  KBUDGET_WRAP_BOTH(name, twin, (In a, int n, Type t, int peer, int tag, Comm c), (a, n, t, peer, tag, c), \
                    message_bytes(n, t, peer))
#define KBUDGET_WRAP_REDUCTION(name, twin) \
  KBUDGET_WRAP_BOTH(name, twin, (In a, Out b, int n, Type t, MPI_Op op, Comm c), (a, b, n, t, op, c), \
                    message_bytes(n, t))

KBUDGET_WRAP_SEND(Send, Isend)
KBUDGET_WRAP_SEND(Ssend, Issend)
KBUDGET_WRAP_SEND(Bsend, Ibsend)
KBUDGET_WRAP_SEND(Rsend, Irsend)
KBUDGET_WRAP(Recv, (Out b, int m, Type u, int peer, int tag, Comm c, MPI_Status* s), (b, m, u, peer, tag, c, s),
             message_bytes(m, u, peer))
KBUDGET_WRAP(Irecv, (Out b, int m, Type u, int peer, int tag, Comm c, MPI_Request* r), (b, m, u, peer, tag, c, r),
             message_bytes(m, u, peer))
KBUDGET_WRAP(Mrecv, (Out b, int m, Type u, MPI_Message* message, MPI_Status* s), (b, m, u, message, s),
             message_bytes(m, u))
KBUDGET_WRAP(Imrecv, (Out b, int m, Type u, MPI_Message* message, MPI_Request* r), (b, m, u, message, r),
             message_bytes(m, u))
KBUDGET_WRAP(Sendrecv, (In a, int n, Type t, int to, int tag, Out b, int m, Type u, int from, int from_tag,
             Comm c, MPI_Status* s),
             (a, n, t, to, tag, b, m, u, from, from_tag, c, s), message_bytes(n, t, to) + message_bytes(m, u, from))
KBUDGET_WRAP(Sendrecv_replace, (Out b, int n, Type t, int to, int tag, int from, int from_tag, Comm c, MPI_Status* s),
             (b, n, t, to, tag, from, from_tag, c, s), message_bytes(n, t, to) + message_bytes(n, t, from))
KBUDGET_WRAP(Probe, (int peer, int tag, Comm c, MPI_Status* s), (peer, tag, c, s), 0)
KBUDGET_WRAP(Mprobe, (int peer, int tag, Comm c, MPI_Message* message, MPI_Status* s), (peer, tag, c, message, s), 0)
KBUDGET_WRAP(Start, (MPI_Request* r), (r), 0)
KBUDGET_WRAP(Startall, (int n, MPI_Request* r), (n, r), 0)

KBUDGET_WRAP(Wait, (MPI_Request* r, MPI_Status* s), (r, s), 0)
KBUDGET_WRAP(Waitall, (int n, MPI_Request* r, MPI_Status* s), (n, r, s), 0)
KBUDGET_WRAP(Waitany, (int n, MPI_Request* r, int* index, MPI_Status* s), (n, r, index, s), 0)
KBUDGET_WRAP(Waitsome, (int n, MPI_Request* r, int* done, int* indices, MPI_Status* s), (n, r, done, indices, s), 0)

KBUDGET_WRAP_REDUCTION(Allreduce, Iallreduce)
KBUDGET_WRAP_REDUCTION(Scan, Iscan)
KBUDGET_WRAP_REDUCTION(Exscan, Iexscan)
KBUDGET_WRAP_BOTH(Barrier, Ibarrier, (Comm c), (c), 0)
KBUDGET_WRAP_BOTH(Bcast, Ibcast, (Out b, int n, Type t, int root, Comm c), (b, n, t, root, c),
                  message_bytes(n, t, root))
KBUDGET_WRAP_BOTH(Reduce, Ireduce, (In a, Out b, int n, Type t, MPI_Op op, int root, Comm c),
                  (a, b, n, t, op, root, c), message_bytes(n, t, root))
KBUDGET_WRAP_BOTH(Reduce_scatter, Ireduce_scatter, (In a, Out b, Ints m, Type t, MPI_Op op, Comm c),
                  (a, b, m, t, op, c), Peers::group(c).bytes(m, t))
KBUDGET_WRAP_BOTH(Reduce_scatter_block, Ireduce_scatter_block, (In a, Out b, int m, Type t, MPI_Op op, Comm c),
                  (a, b, m, t, op, c), Peers::group(c).bytes(m, t))
KBUDGET_WRAP_BOTH(Gather, Igather, (In a, int n, Type t, Out b, int m, Type u, int root, Comm c),
                  (a, n, t, b, m, u, root, c),
                  a == MPI_IN_PLACE || root == MPI_ROOT ? message_bytes(m, u) : message_bytes(n, t, root))
KBUDGET_WRAP_BOTH(Gatherv, Igatherv, (In a, int n, Type t, Out b, Ints m, Ints at, Type u, int root, Comm c),
                  (a, n, t, b, m, at, u, root, c),
                  root == MPI_ROOT ? 0 : a == MPI_IN_PLACE ? message_bytes(m[root], u) : message_bytes(n, t, root))
KBUDGET_WRAP_BOTH(Scatter, Iscatter, (In a, int n, Type t, Out b, int m, Type u, int root, Comm c),
                  (a, n, t, b, m, u, root, c),
                  b == MPI_IN_PLACE || root == MPI_ROOT ? message_bytes(n, t) : message_bytes(m, u, root))
KBUDGET_WRAP_BOTH(Scatterv, Iscatterv, (In a, Ints n, Ints at, Type t, Out b, int m, Type u, int root, Comm c),
                  (a, n, at, t, b, m, u, root, c),
                  root == MPI_ROOT ? 0 : b == MPI_IN_PLACE ? message_bytes(n[root], t) : message_bytes(m, u, root))
KBUDGET_WRAP_BOTH(Allgather, Iallgather, (In a, int n, Type t, Out b, int m, Type u, Comm c), (a, n, t, b, m, u, c),
                  a == MPI_IN_PLACE ? message_bytes(m, u) : message_bytes(n, t))
KBUDGET_WRAP_BOTH(Allgatherv, Iallgatherv, (In a, int n, Type t, Out b, Ints m, Ints at, Type u, Comm c),
                  (a, n, t, b, m, at, u, c),
                  a == MPI_IN_PLACE ? message_bytes(m[own_rank(c)], u) : message_bytes(n, t))
KBUDGET_WRAP_BOTH(Alltoall, Ialltoall, (In a, int n, Type t, Out b, int m, Type u, Comm c), (a, n, t, b, m, u, c),
                  a == MPI_IN_PLACE ? Peers::all(c).bytes(m, u) : Peers::all(c).bytes(n, t))
KBUDGET_WRAP_BOTH(Alltoallv, Ialltoallv, (In a, Ints n, Ints from, Type t, Out b, Ints m, Ints at, Type u, Comm c),
                  (a, n, from, t, b, m, at, u, c),
                  a == MPI_IN_PLACE ? Peers::all(c).bytes(m, u) : Peers::all(c).bytes(n, t))
KBUDGET_WRAP_BOTH(Alltoallw, Ialltoallw, (In a, Ints n, Ints from, Types t, Out b, Ints m, Ints at, Types u, Comm c),
                  (a, n, from, t, b, m, at, u, c),
                  a == MPI_IN_PLACE ? Peers::all(c).bytes(m, u) : Peers::all(c).bytes(n, t))

KBUDGET_WRAP_BOTH(Neighbor_allgather, Ineighbor_allgather, (In a, int n, Type t, Out b, int m, Type u, Comm c),
                  (a, n, t, b, m, u, c), message_bytes(n, t))
KBUDGET_WRAP_BOTH(Neighbor_allgatherv, Ineighbor_allgatherv,
                  (In a, int n, Type t, Out b, Ints m, Ints at, Type u, Comm c),
                  (a, n, t, b, m, at, u, c), message_bytes(n, t))
KBUDGET_WRAP_BOTH(Neighbor_alltoall, Ineighbor_alltoall, (In a, int n, Type t, Out b, int m, Type u, Comm c),
                  (a, n, t, b, m, u, c), Peers::neighbors(c).bytes(n, t))
KBUDGET_WRAP_BOTH(Neighbor_alltoallv, Ineighbor_alltoallv,
                  (In a, Ints n, Ints from, Type t, Out b, Ints m, Ints at, Type u, Comm c),
                  (a, n, from, t, b, m, at, u, c), Peers::neighbors(c).bytes(n, t))
KBUDGET_WRAP_BOTH(Neighbor_alltoallw, Ineighbor_alltoallw,
                  (In a, Ints n, Offsets from, Types t, Out b, Ints m, Offsets at, Types u, Comm c),
                  (a, n, from, t, b, m, at, u, c), Peers::neighbors(c).bytes(n, t))

KBUDGET_WRAP(Put, (In a, int n, Type t, int peer, MPI_Aint at, int m, Type u, MPI_Win w),
             (a, n, t, peer, at, m, u, w), message_bytes(n, t, peer))
KBUDGET_WRAP(Get, (Out b, int n, Type t, int peer, MPI_Aint at, int m, Type u, MPI_Win w),
             (b, n, t, peer, at, m, u, w), message_bytes(n, t, peer))
KBUDGET_WRAP(Accumulate, (In a, int n, Type t, int peer, MPI_Aint at, int m, Type u, MPI_Op op, MPI_Win w),
             (a, n, t, peer, at, m, u, op, w), message_bytes(n, t, peer))
KBUDGET_WRAP(Win_fence, (int promises, MPI_Win w), (promises, w), 0)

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
