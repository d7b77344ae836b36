#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "model/hazard.hpp"

namespace kbudget::detail::reference {

/// Memory is a few arrays of cells. The first two are the sides of a DualView.
enum Array : std::uint8_t { dual_host, dual_device, host, device, shared, array_count };
constexpr std::size_t array_cells = 6;
constexpr std::size_t cell_count = array_count * array_cells;
using Cells = std::set<std::size_t>;
using Memory = std::array<std::uint32_t, cell_count>;

inline Array array_of(std::size_t cell) { return static_cast<Array>(cell / array_cells); }

struct Operation {
  UseKind kind = UseKind::none;
  int queue = 0;  ///< 0 is the host.
  Cells reads{};
  Cells writes{};
  bool is_atomic = false;  ///< Of all accesses of a kernel.
};

/// An array on the GPU that a kernel holds is for its results if it does not read it, or if it is as small as a flag.
inline Cells possible_results(const Operation& operation, bool are_arrays_small) {
  Cells held = operation.reads;
  held.insert(operation.writes.begin(), operation.writes.end());
  Cells results;
  for (const std::size_t cell : held) {
    const auto is_beside = [&](std::size_t read) { return array_of(read) == array_of(cell); };
    if (!are_arrays_small && std::any_of(operation.reads.begin(), operation.reads.end(), is_beside)) continue;
    if (operation.kind != UseKind::kernel || array_of(cell) == host || array_of(cell) == dual_host) continue;
    for (std::size_t i = 0; i < array_cells; ++i) results.insert((array_of(cell) * array_cells) + i);
  }
  return results;
}

/// The definitions of hazards and waste, cell by cell. It keeps every operation, and orders them by vector clocks.
class Model {
 public:
  using Hazards = std::set<std::pair<Array, HazardKind>>;

  explicit Model(bool are_arrays_small) : are_arrays_small_(are_arrays_small) {}

  /// `memory` is as it was before the operation.
  Hazards run(const Operation& operation, const Memory& memory) {
    std::map<std::size_t, HazardKind> found;
    Operation allowed = operation;
    for (Cells* cells : {&allowed.reads, &allowed.writes}) {
      for (const std::size_t cell : Cells(*cells)) {
        if (!is_wrong_side(operation.kind, array_of(cell))) continue;
        found.emplace(cell, HazardKind::wrong_side);
        cells->erase(cell);
      }
    }
    for (const std::size_t cell : order(allowed)) found.emplace(cell, HazardKind::race);
    for (const std::size_t cell : follow_dual_view(operation, memory)) found.emplace(cell, HazardKind::stale);
    follow_values(operation);
    // One for each array: the first that host code comes to, or the gravest of any other use.
    std::map<Array, HazardKind> by_array;
    for (const auto& [cell, kind] : found) {
      HazardKind& chosen = by_array.emplace(array_of(cell), kind).first->second;
      if (operation.kind != UseKind::host_code) chosen = std::min(chosen, kind);
    }
    Hazards hazards;
    // A stale side has the label of the DualView, which is that of its device side.
    for (const auto& [array, kind] : by_array) hazards.emplace(kind == HazardKind::stale ? dual_device : array, kind);
    return hazards;
  }

  void wait_for(int queue) { merge(clocks_[0], clocks_[queue]); }

  /// By the number of the copy or fill, from 0.
  [[nodiscard]] const std::set<int>& wasted() const { return wasted_; }

 private:
  using Clock = std::map<int, int>;
  struct Past {
    Operation operation;
    int time;
  };

  static void merge(Clock& into, const Clock& from) {
    for (const auto& [queue, time] : from) into[queue] = std::max(into[queue], time);
  }

  static bool is_wrong_side(UseKind kind, Array array) {
    if (kind == UseKind::kernel) return array == host || array == dual_host;
    return kind == UseKind::host_code && (array == device || array == dual_device);
  }

  static bool meet(const Cells& a, const Cells& b) {
    return std::any_of(a.begin(), a.end(), [&](std::size_t cell) { return b.count(cell) != 0; });
  }

  Cells order(const Operation& operation) {
    Clock& clock = clocks_[operation.queue];
    merge(clock, clocks_[0]);
    Cells racing;
    for (auto& [earlier, time] : past_) {
      if (operation.is_atomic && earlier.is_atomic) continue;
      for (std::size_t cell = 0; cell < cell_count && clock[earlier.queue] < time; ++cell) {
        if (operation.writes.count(cell) + earlier.writes.count(cell) == 2 ||
            operation.writes.count(cell) + earlier.reads.count(cell) == 2 ||
            operation.reads.count(cell) + earlier.writes.count(cell) == 2) {
          racing.insert(cell);
        }
      }
    }
    past_.push_back({operation, ++clock[operation.queue]});
    return racing;
  }

  static std::size_t twin(std::size_t cell) { return cell < array_cells ? cell + array_cells : cell - array_cells; }

  Cells follow_dual_view(const Operation& operation, const Memory& memory) {
    const std::size_t first = operation.writes.empty() ? cell_count : *operation.writes.begin();
    const bool syncs =
        operation.kind == UseKind::copy && array_of(first) <= dual_device && twin(first) == *operation.reads.begin();
    Cells stale;
    for (const std::size_t cell : operation.reads) {
      if (syncs || outdated_.count(cell) == 0) continue;
      Cells side;
      for (const std::size_t other : outdated_) {
        if (array_of(other) == array_of(cell)) side.insert(other);
      }
      if (std::any_of(side.begin(), side.end(), [&](std::size_t it) { return memory[it] != memory[twin(it)]; })) {
        stale.insert(cell);
      } else {
        for (const std::size_t same : side) outdated_.erase(same);
      }
    }
    for (const std::size_t cell : operation.writes) {
      if (array_of(cell) > dual_device) continue;
      outdated_.erase(cell);
      outdated_.erase(twin(cell));
      if (!syncs) outdated_.insert(twin(cell));
    }
    return stale;
  }

  [[nodiscard]] bool repeats(const Operation& copy) const {
    const auto is_part_of = [](const Cells& to, const Cells& from, const Operation& earlier) {
      return std::includes(earlier.writes.begin(), earlier.writes.end(), to.begin(), to.end()) &&
             *to.begin() - *from.begin() == *earlier.writes.begin() - *earlier.reads.begin();
    };
    return std::any_of(intact_.begin(), intact_.end(), [&](const Operation& earlier) {
      return is_part_of(copy.writes, copy.reads, earlier) || is_part_of(copy.reads, copy.writes, earlier);
    });
  }

  void spoil_copies(const Cells& written) {
    const auto is_spoilt = [&](const Operation& copy) {
      return meet(copy.reads, written) || meet(copy.writes, written);
    };
    intact_.erase(std::remove_if(intact_.begin(), intact_.end(), is_spoilt), intact_.end());
  }

  void read_back_results(const Operation& operation) {
    if (meet(operation.reads, possible_results_)) spoil_copies(operation.reads);
    for (const Cells* cells : {&operation.reads, &operation.writes}) {
      for (const std::size_t cell : *cells) possible_results_.erase(cell);
    }
  }

  void follow_values(const Operation& operation) {
    const bool is_judged = operation.kind == UseKind::copy || operation.kind == UseKind::fill;
    const int number = is_judged ? next_number_++ : -1;
    if (is_judged) read_back_results(operation);
    possible_results_.merge(possible_results(operation, are_arrays_small_));
    if (operation.kind == UseKind::copy && repeats(operation)) {
      wasted_.insert(number);
      intact_.push_back(operation);
      return;
    }
    for (auto it = unread_.begin(); it != unread_.end();) {
      const bool is_read = meet(it->second, operation.reads);
      for (const std::size_t cell : operation.writes) it->second.erase(cell);
      if (!is_read && it->second.empty()) wasted_.insert(it->first);
      it = is_read || it->second.empty() ? unread_.erase(it) : std::next(it);
    }
    spoil_copies(operation.writes);
    if (is_judged) unread_[number] = operation.writes;
    if (operation.kind == UseKind::copy) intact_.push_back(operation);
  }

  bool are_arrays_small_;
  std::map<int, Clock> clocks_;
  std::vector<Past> past_;
  Cells outdated_;
  int next_number_ = 0;
  std::map<int, Cells> unread_;
  std::vector<Operation> intact_;
  Cells possible_results_;
  std::set<int> wasted_;
};

}  // namespace kbudget::detail::reference
