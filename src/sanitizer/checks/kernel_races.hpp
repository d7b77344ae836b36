#pragma once

#include <cstddef>
#include <vector>

#include "sanitizer/checks/kernel_hazards.hpp"
#include "sanitizer/shadow/access_cells.hpp"
#include "sanitizer/shadow/atomic_order.hpp"
#include "sanitizer/shadow/sites.hpp"

namespace kbudget::detail {

/// One access by the running thread of a kernel.
struct KernelAccess {
  ByteRange range;
  Layer layer = Layer::read;
  bool reads = false;
  bool uses_value = false;  ///< Unlike an exchange, which reads as well.
  SiteNumber site = 0;
  const KnownMemory* memory = nullptr;
  Knowledge known = 0;
  Address polled = 0;  ///< The last atomic variable whose value the thread has taken.

  [[nodiscard]] bool writes() const { return layer == Layer::write || layer == Layer::atomic_write; }
  [[nodiscard]] bool is_atomic() const { return detail::is_atomic(layer); }
  [[nodiscard]] Access direction() const { return writes() ? Access::write : Access::read; }
};

/// Puts a kernel's accesses in their cells, and finds those that conflict with an earlier one which does not precede
/// them. Two atomics do not conflict, nor do two plain writes of one value.
class KernelRaces {
 public:
  KernelRaces(AccessCells& cells, const Sites& sites, const KernelOrder& order, AtomicOrder& atomics,
              KernelHazards& hazards)
      : cells_(cells), sites_(sites), order_(order), atomics_(atomics), hazards_(hazards) {}

  /// A plain read beside an atomic write. It is no race if its thread goes on to compare and exchange that variable.
  struct Guess {
    KernelAccess access;
    Address address;
    Strand strand;
    Cell earlier;
  };

  /// For the `part` of the access that lies in this page.
  void add(const KernelAccess& access, AccessCells::Page& page, ByteRange part);
  /// For a write that each lane of the thread is about to make: it races with their reads from the strand `since` on.
  void add_write_of_all_lanes(const KernelAccess& access, Strand since);
  /// Judges the last write, which is done by now. Call it before each further one, and before a stage ends.
  void judge_last_write() {
    if (!repeats_.empty()) judge_repeats();
  }
  [[nodiscard]] bool has_guesses() const { return !guesses_.empty(); }
  /// Moves those of the last access to `of_thread`.
  void hand_over_guesses(std::vector<Guess>& of_thread);
  /// Before a compare-and-exchange of `part`: the thread's plain reads there were only its first guess.
  void excuse_guesses(AccessCells::Page& page, ByteRange part, std::vector<Guess>& of_thread);
  void report_guesses(const std::vector<Guess>& of_thread);

 private:
  /// A write over one that does not precede it.
  struct Repeat {
    KernelAccess access;
    ByteRange range;
    Strand strand;
    Cell earlier;
    std::uint64_t old_value;
  };

  bool precedes(Cell cell, const KernelAccess& access, std::size_t effort);
  /// Of two accesses that do not conflict, the one with which a later access is likelier to race.
  Cell kept_of(Cell old, Cell own, const KernelAccess& access, bool is_written);
  [[nodiscard]] bool is_own_value(Cell written) const;
  void check(const KernelAccess& access, const AccessCells::Page& page, std::size_t index);
  void write(const KernelAccess& access, AccessCells::Page& page, std::size_t index, bool is_checked);
  void judge_repeats();
  void report(const KernelAccess& access, Address address, Strand strand, Cell earlier, Layer earlier_layer);
  [[nodiscard]] HazardForm form_of(const KernelAccess& access, Address address, Strand strand, Strand earlier,
                                   Layer earlier_layer) const;

  AccessCells& cells_;
  const Sites& sites_;
  const KernelOrder& order_;
  AtomicOrder& atomics_;
  KernelHazards& hazards_;
  std::vector<Repeat> repeats_;
  std::vector<Guess> guesses_;
};

}  // namespace kbudget::detail
