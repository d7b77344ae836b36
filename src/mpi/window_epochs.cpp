#include "mpi/window_epochs.hpp"

#include <algorithm>
#include <iterator>

namespace kbudget::detail {

bool WindowEpochs::Epoch::overlaps_writers(const KbudgetMpiBuffer& buffer) const {
  const auto behind = writers_ends.lower_bound(buffer.end);
  return behind != writers_ends.begin() && std::prev(behind)->second > buffer.begin;
}

void WindowEpochs::add(WindowTarget target, const char* call, const std::vector<KbudgetMpiBuffer>& buffers) {
  if (buffers.empty()) return;
  Epoch& epoch = epochs_[target.window][target.rank];
  const bool writes = std::any_of(buffers.begin(), buffers.end(), [](const auto& it) { return it.is_written; });
  if (writes) {
    if (std::any_of(buffers.begin(), buffers.end(), [&](const auto& it) { return epoch.overlaps_writers(it); })) {
      epoch.writers = {};
      epoch.writers_ends.clear();
    }
    for (const KbudgetMpiBuffer& buffer : buffers) epoch.writers_ends.emplace(buffer.begin, buffer.end);
  }
  Hold& hold = writes ? epoch.writers : epoch.readers;
  if (!hold) hold = *epoch.holds.insert(Hold::create()).first;
  hold.add(call, buffers);
}

void WindowEpochs::add(WindowTarget target, Hold hold) { epochs_[target.window][target.rank].holds.insert(hold); }

void WindowEpochs::forget(WindowTarget target, Hold hold) {
  const auto window = epochs_.find(target.window);
  if (window != epochs_.end()) window->second[target.rank].holds.erase(hold);
}

void WindowEpochs::complete(WindowTarget target) {
  const auto window = epochs_.find(target.window);
  if (window == epochs_.end()) return;
  if (const auto epoch = window->second.extract(target.rank)) {
    for (const Hold hold : epoch.mapped().holds) hold.release();
  }
}

void WindowEpochs::complete(MPI_Win window) {
  const auto epochs = epochs_.extract(window);
  if (!epochs) return;
  for (const auto& [rank, epoch] : epochs.mapped()) {
    for (const Hold hold : epoch.holds) hold.release();
  }
}

}  // namespace kbudget::detail
