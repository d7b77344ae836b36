#include "mpi/tracked_call.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace kbudget::detail {
namespace {

struct Request {
  std::uint64_t id;
  const MPI_Request* variable;
  std::vector<KbudgetMpiBuffer> persistent_buffers;  ///< Empty for any other request.
};

struct Requests {
  std::atomic<std::uint64_t> last_id{0};
  std::mutex mutex;
  /// MPI libraries give one handle to all requests that were done at once.
  std::multimap<MPI_Request, Request> by_handle;
};

Requests& requests() {
  static auto* const all = new Requests;
  return *all;
}

// If the variable does not tell which of several is meant, all end: that can hide a race, but not invent one.
std::vector<std::uint64_t> end_requests(MPI_Request handle, const MPI_Request* variable, bool frees) {
  const std::scoped_lock lock(requests().mutex);
  auto [it, last] = requests().by_handle.equal_range(handle);
  const bool is_in_place = std::any_of(it, last, [&](const auto& entry) { return entry.second.variable == variable; });
  std::vector<std::uint64_t> ids;
  while (it != last) {
    const bool is_meant = !is_in_place || it->second.variable == variable;
    if (is_meant) ids.push_back(it->second.id);
    it = is_meant && (frees || it->second.persistent_buffers.empty()) ? requests().by_handle.erase(it) : std::next(it);
  }
  return ids;
}

}  // namespace

TrackedCall::TrackedCall(const KbudgetSanitizer& tracking) : tracking_(tracking) { tracking_.enter_mpi(); }

TrackedCall::~TrackedCall() { tracking_.leave_mpi(); }

void TrackedCall::make_persistent_request(const MPI_Request* request) {
  made_ = request;
  is_persistent_ = true;
}

void TrackedCall::start(int count, const MPI_Request* requests) {
  started_.assign(requests, requests + std::max(count, 0));
}

void TrackedCall::complete(int count, const MPI_Request* requests, Completion completion) {
  awaited_ = requests;
  awaited_handles_.assign(requests, requests + std::max(count, 0));
  completion_ = completion;
}

void TrackedCall::free_request(const MPI_Request* request) {
  complete(1, request, {});
  frees_ = true;
}

void TrackedCall::expose(const void* first, MPI_Aint bytes) const {
  if (bytes > 0) tracking_.expose(first, static_cast<std::size_t>(bytes));
}

void TrackedCall::begin(const char* name) {
  for (MPI_Request handle : started_) {
    std::unique_lock lock(requests().mutex);
    const auto found = requests().by_handle.find(handle);
    if (found == requests().by_handle.end()) continue;
    const Request request = found->second;
    lock.unlock();
    tracking_.use_mpi_buffers(name, request.persistent_buffers.data(), request.persistent_buffers.size(), request.id);
  }
  if (is_persistent_) return;
  const std::vector<KbudgetMpiBuffer> buffers = take();
  if (buffers.empty()) return;
  if (made_ != nullptr) id_ = ++requests().last_id;
  tracking_.use_mpi_buffers(name, buffers.data(), buffers.size(), id_);
}

void TrackedCall::end(bool has_succeeded) {
  std::vector<KbudgetMpiBuffer> kept = take();
  if (has_succeeded && (id_ != 0 || !kept.empty())) {
    const std::scoped_lock lock(requests().mutex);
    requests().by_handle.emplace(*made_, Request{id_ != 0 ? id_ : ++requests().last_id, made_, std::move(kept)});
  } else if (id_ != 0) {
    tracking_.finish_request(id_);
  }

  const auto finish = [&](std::size_t index) {
    if (index >= awaited_handles_.size()) return;  // MPI_UNDEFINED
    for (const std::uint64_t id : end_requests(awaited_handles_[index], awaited_ + index, frees_))
      tracking_.finish_request(id);
  };
  // After an error, a program may take any of the buffers back.
  if (has_succeeded && completion_.flag != nullptr && *completion_.flag == 0) return;
  if (has_succeeded && completion_.indices != nullptr) {
    const int count = completion_.count != nullptr ? *completion_.count : 1;
    for (int i = 0; i < count; ++i) finish(static_cast<std::size_t>(completion_.indices[i]));
  } else {
    for (std::size_t i = 0; i < awaited_handles_.size(); ++i) finish(i);
  }
}

}  // namespace kbudget::detail
