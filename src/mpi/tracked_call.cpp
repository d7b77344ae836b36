#include "mpi/tracked_call.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "mpi/type_layout.hpp"

namespace kbudget::detail {
namespace {

/// All that holds buffers beyond a call.
struct Holders {
  std::mutex mutex;
  FreedRequests freed;
  WindowEpochs epochs;
  MpiRequests requests{freed, epochs};
  std::map<MPI_File, Hold> split_accesses;
};

// Never destroyed, since a static object's destructor may call MPI.
Holders& holders() {
  static auto* const all = new Holders;
  return *all;
}

template <class Value>
std::vector<Value> copy_of(int count, const Value* values) {
  return {values, values + std::max(count, 0)};
}

Hold hold_for(const char* call, const BufferUse& use) {
  const Hold hold = use.buffers.empty() ? Hold() : Hold::create();
  hold.add(call, use.buffers);
  return hold;
}

}  // namespace

TrackedCall::TrackedCall(const KbudgetSanitizer& tracking, const char* name) : tracking_(tracking), name_(name) {
  tracking_.enter_mpi();
}

TrackedCall::~TrackedCall() {
  at_end_ = nullptr;  // so that its memory is freed unobserved
  tracking_.leave_mpi();
}

void TrackedCall::make_request(const MPI_Request* request, std::optional<WindowTarget> target) {
  const BufferUse use = take();
  at_end_ = [request, target, hold = hold_for(name_, use), receives = use.receives](bool has_succeeded) {
    if (has_succeeded) {
      holders().requests.add({*request, request}, {{hold}, receives, target});
    } else {
      hold.release();
    }
  };
}

void TrackedCall::make_persistent_request(const MPI_Request* request, std::optional<Partitions> partitions) {
  at_end_ = [request, partitions, use = take()](bool has_succeeded) mutable {
    if (has_succeeded) holders().requests.add_persistent(*request, std::move(use), partitions);
  };
}

void TrackedCall::make_partitioned_request(const MPI_Request* request, int partitions, std::int64_t count,
                                           MPI_Datatype type) {
  const std::int64_t stride_bytes = message_bytes(count, type) == 0 ? 0 : count * layout_of(type)->stride;
  make_persistent_request(request, Partitions{partitions, stride_bytes});
}

void TrackedCall::start(int count, const MPI_Request* requests) {
  const std::scoped_lock lock(holders().mutex);
  for (int i = 0; i < count; ++i) holders().requests.start(name_, requests[i]);
  at_end_ = [requests, handles = copy_of(count, requests)](bool has_succeeded) {
    for (std::size_t i = 0; i < handles.size(); ++i) {
      if (!has_succeeded) holders().requests.complete({handles[i], requests + i});
      if (requests[i] != handles[i]) holders().requests.change_handle(handles[i], requests[i]);
    }
  };
}

void TrackedCall::mark_ready(MPI_Request request, int count, const int* partitions) {
  std::vector<int> ascending = copy_of(count, partitions);
  std::sort(ascending.begin(), ascending.end());
  const std::scoped_lock lock(holders().mutex);
  holders().requests.mark_ready(name_, request, ascending);
}

void TrackedCall::mark_range_ready(MPI_Request request, int first, int last) {
  std::vector<int> partitions;
  for (std::int64_t partition = first; partition <= last; ++partition)
    partitions.push_back(static_cast<int>(partition));
  const std::scoped_lock lock(holders().mutex);
  holders().requests.mark_ready(name_, request, partitions);
}

void TrackedCall::mark_arrived(MPI_Request request, int partition) {
  at_end_ = [request, partition](bool /*has_succeeded*/) { holders().requests.mark_arrived(request, partition); };
}

void TrackedCall::complete(int count, const MPI_Request* requests, const int* indices, const int* index_count) {
  at_end_ = [requests, indices, index_count, handles = copy_of(count, requests)](bool has_succeeded) {
    const auto finish = [&](std::size_t index) {
      // MPI_UNDEFINED is out of range.
      if (index < handles.size()) holders().requests.complete({handles[index], requests + index});
    };
    if (has_succeeded && indices != nullptr) {
      const int done = index_count != nullptr ? *index_count : 1;
      for (int i = 0; i < done; ++i) finish(static_cast<std::size_t>(indices[i]));
    } else {
      for (std::size_t i = 0; i < handles.size(); ++i) finish(i);
    }
  };
}

void TrackedCall::cancel(const MPI_Request* request) {
  at_end_ = [name = RequestName(*request, request)](bool has_succeeded) {
    if (has_succeeded) holders().requests.cancel(name);
  };
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it describes the call like the others
void TrackedCall::free_request(const MPI_Request* request) {
  // Before the call, since another thread may get the same handle straight after it.
  const std::scoped_lock lock(holders().mutex);
  holders().requests.free({*request, request});
}

void TrackedCall::access_window(MPI_Win window, int rank) {
  const WindowTarget target{window, rank};
  const std::scoped_lock lock(holders().mutex);
  holders().epochs.add(target, name_, take().buffers);
  at_end_ = [target](bool has_succeeded) {
    if (!has_succeeded) holders().epochs.complete(target);
  };
}

void TrackedCall::synchronize_window(MPI_Win window, std::optional<int> rank) {
  synchronize();
  at_end_ = [window, rank](bool /*has_succeeded*/) {
    if (rank) {
      holders().epochs.complete({window, *rank});
    } else {
      holders().epochs.complete(window);
    }
  };
}

void TrackedCall::expose(const void* first, MPI_Aint bytes) const {
  if (bytes > 0) tracking_.expose(first, static_cast<std::size_t>(bytes));
}

void TrackedCall::expose_allocated(const void* first, MPI_Aint bytes) {
  at_end_ = [this, first, bytes](bool has_succeeded) {
    if (has_succeeded) expose(*static_cast<void* const*>(first), bytes);
  };
}

void TrackedCall::expose_shared(const MPI_Win* window, MPI_Comm comm) {
  at_end_ = [this, window, comm](bool has_succeeded) {
    if (!has_succeeded) return;
    for (const int rank : Peers::group(comm).blocks()) {
      void* first = nullptr;
      MPI_Aint bytes = 0;
#if MPI_VERSION >= 4
      MPI_Aint unit = 0;
      PMPI_Win_shared_query_c(*window, rank, &bytes, &unit, static_cast<void*>(&first));
#else
      int unit = 0;
      PMPI_Win_shared_query(*window, rank, &bytes, &unit, static_cast<void*>(&first));
#endif
      expose(first, bytes);
    }
  };
}

void TrackedCall::begin_split_access(MPI_File file) {
  at_end_ = [file, hold = hold_for(name_, take())](bool has_succeeded) {
    (has_succeeded ? std::exchange(holders().split_accesses[file], hold) : hold).release();
  };
}

void TrackedCall::end_split_access(MPI_File file) {
  at_end_ = [file](bool /*has_succeeded*/) {
    if (const auto access = holders().split_accesses.extract(file)) access.mapped().release();
  };
}

void TrackedCall::begin() {
  const BufferUse use = take();
  Hold().add(name_, use.buffers);
  receives_on_return_ = use.receives;
}

void TrackedCall::end(bool has_succeeded) {
  if (has_succeeded && flag_ != nullptr && *flag_ == 0) return;
  const std::scoped_lock lock(holders().mutex);
  if (at_end_) at_end_(has_succeeded);
  if (receives_on_return_) holders().freed.note_receipt();
}

}  // namespace kbudget::detail
