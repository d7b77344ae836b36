#include "mpi/requests.hpp"

namespace kbudget::detail {
namespace {

void append_partition(std::vector<KbudgetMpiBuffer>& to, const BufferUse& first, Partitions all, int partition) {
  if (partition < 0 || partition >= all.count) return;
  const auto shift = static_cast<std::uintptr_t>(partition * all.stride_bytes);
  for (KbudgetMpiBuffer buffer : first.buffers) {
    buffer.begin += shift;
    buffer.end += shift;
    to.push_back(buffer);
  }
}

}  // namespace

void MpiRequests::add(RequestName name, RequestWork work) {
  work.receipts_at_start = freed_.receipts();
  if (work.target) epochs_.add(*work.target, work.holds.front());
  active_.emplace(name, std::move(work));
}

void MpiRequests::add_persistent(MPI_Request handle, BufferUse use, std::optional<Partitions> partitions) {
  persistent_.insert_or_assign(handle, Persistent{std::move(use), partitions});
}

void MpiRequests::change_handle(MPI_Request from, MPI_Request to) {
  if (auto request = persistent_.extract(from)) persistent_.insert_or_assign(to, std::move(request.mapped()));
}

void MpiRequests::start(const char* call, MPI_Request handle) {
  const auto found = persistent_.find(handle);
  if (found == persistent_.end()) return;
  Persistent& request = found->second;
  if (request.work) finish(*request.work);  // by a call that was not observed
  RequestWork& work = request.work.emplace(RequestWork{{}, request.use.receives, {}, freed_.receipts()});
  if (!request.partitions) {
    work.holds.emplace_back(Hold::create()).add(call, request.use.buffers);
  } else if (!work.receives) {
    work.holds.push_back(Hold::create());
  } else {
    for (int partition = 0; partition < request.partitions->count; ++partition) {
      std::vector<KbudgetMpiBuffer> buffers;
      append_partition(buffers, request.use, *request.partitions, partition);
      work.holds.emplace_back(Hold::create()).add(call, buffers);
    }
  }
}

void MpiRequests::mark_ready(const char* call, MPI_Request handle, const std::vector<int>& partitions) {
  const auto found = persistent_.find(handle);
  if (found == persistent_.end()) return;
  const Persistent& request = found->second;
  if (!request.work || !request.partitions || request.use.receives) return;
  std::vector<KbudgetMpiBuffer> buffers;
  for (const int partition : partitions) append_partition(buffers, request.use, *request.partitions, partition);
  request.work->holds.front().add(call, buffers);
}

void MpiRequests::mark_arrived(MPI_Request handle, int partition) {
  const auto found = persistent_.find(handle);
  if (found == persistent_.end()) return;
  std::optional<RequestWork>& work = found->second.work;
  const auto index = static_cast<std::size_t>(partition);
  if (!work || !work->receives || index >= work->holds.size()) return;
  std::exchange(work->holds[index], {}).release();
  freed_.note_receipt();
}

MpiRequests::Active::iterator MpiRequests::find(RequestName name) {
  auto found = active_.lower_bound(name);
  if (found == active_.end() || found->first != name) found = active_.lower_bound({name.first, nullptr});
  return found != active_.end() && found->first.first == name.first ? found : active_.end();
}

std::vector<RequestWork> MpiRequests::take(RequestName name) {
  auto it = find(name);
  const bool is_in_place = it != active_.end() && it->first == name;
  std::vector<RequestWork> taken;
  while (it != active_.end() && (is_in_place ? it->first == name : it->first.first == name.first)) {
    taken.push_back(std::move(it->second));
    it = active_.erase(it);
  }
  return taken;
}

void MpiRequests::finish(const RequestWork& work) {
  for (const Hold hold : work.holds) hold.release();
  if (work.target) epochs_.forget(*work.target, work.holds.front());
}

void MpiRequests::abandon(const RequestWork& work) {
  if (work.is_cancelled) {
    finish(work);
  } else if (!work.target) {
    for (const Hold hold : work.holds) {
      if (hold) freed_.add(hold, work.receipts_at_start);
    }
  }
}

void MpiRequests::complete(RequestName name) {
  if (name.first == MPI_REQUEST_NULL) return;
  std::vector<RequestWork> ended;
  if (const auto found = persistent_.find(name.first); found != persistent_.end()) {
    if (auto work = std::exchange(found->second.work, {})) ended.push_back(std::move(*work));
  } else {
    // If the variable does not tell which of several is meant, all end: that can hide a race, but not invent one.
    ended = take(name);
    // For all that is known of this request, it was a receive.
    if (ended.empty()) freed_.note_receipt();
  }
  for (const RequestWork& work : ended) {
    finish(work);
    if (work.receives) freed_.note_receipt();
  }
}

void MpiRequests::cancel(RequestName name) {
  if (const auto found = persistent_.find(name.first); found != persistent_.end()) {
    if (std::optional<RequestWork>& work = found->second.work) work->is_cancelled = true;
  } else if (const auto active = find(name); active != active_.end()) {
    active->second.is_cancelled = true;
  }
}

void MpiRequests::free(RequestName name) {
  if (const auto request = persistent_.extract(name.first)) {
    if (const std::optional<RequestWork>& work = request.mapped().work) abandon(*work);
    return;
  }
  const std::vector<RequestWork> candidates = take(name);
  if (candidates.size() == 1) {
    abandon(candidates.front());
    return;
  }
  // The program may yet wait for any of them.
  for (const RequestWork& work : candidates) finish(work);
}

}  // namespace kbudget::detail
