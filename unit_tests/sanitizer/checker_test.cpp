#include "sanitizer/checker.hpp"

#include <gtest/gtest.h>

#include <string>

#include "sanitizer/random_program.hpp"

namespace kbudget::detail {
namespace {

using reference::array_cells;

/// Drives the checker as the simulated GPU does.
class CheckedMemory {
 public:
  CheckedMemory() {
    constexpr std::array sides{Side::host, Side::device, Side::host, Side::device, Side::both};
    for (std::size_t i = 0; i < sides.size(); ++i) checker.allocate(array(i), {std::to_string(i), "", sides[i]});
    checker.pair_dual_view(array(reference::dual_host), array(reference::dual_device), nullptr);
  }

  static constexpr bool has_small_arrays = true;
  static Queue instance(int number) { return {Queue::Kind::instance, static_cast<std::uint64_t>(number)}; }

  [[nodiscard]] const reference::Memory& memory() const { return memory_; }
  [[nodiscard]] const std::set<int>& wasted() const { return wasted_; }
  void wait_for(int queue) { checker.finish(instance(queue)); }

  PlaceId place(UseKind kind, std::uint64_t line, Guard guard = no_guard) {
    const auto stack = std::make_shared<const CallStack>(std::vector{line});
    const PlaceId call = checker.shadow.places.of_call(kind, "", stack);
    return kind == UseKind::kernel ? checker.shadow.places.in_kernel(call, stack, guard) : call;
  }

  reference::Model::Hazards run(const reference::Operation& operation, std::uint32_t value) {
    const PlaceId here = place(operation.kind, value % 3, operation.is_atomic ? atomic_guard : no_guard);
    Footprint footprint{bytes(operation.reads, here), bytes(operation.writes, here)};
    footprint.possible_results = bytes(reference::possible_results(operation, true), here);
    checker.begin_host_section();
    if (operation.kind == UseKind::host_code) {
      run_on_host(operation, here);
    } else if (operation.kind == UseKind::kernel) {
      checker.shadow.dual_views.compare_before_kernel_reads(footprint.reads.bounds());
      checker.use({operation.kind, instance(operation.queue), footprint, Side::host});
    } else {
      checker.waste.begin_write(footprint.writes.bounds(), footprint.reads.bounds(),
                                [this, number = next_number_++](Waste) { wasted_.insert(number); });
      checker.use({operation.kind, instance(operation.queue), footprint});
      checker.waste.end_write(checker.shadow.allocations);
    }
    auto from = operation.reads.begin();
    for (const std::size_t cell : operation.writes)
      memory_[cell] = operation.kind == UseKind::copy ? memory_[*from++] : value;

    reference::Model::Hazards found;
    for (const Hazard& hazard : checker.take_hazards()) {
      EXPECT_EQ(hazard.own.place, here);
      EXPECT_TRUE(found.emplace(static_cast<reference::Array>(std::stoi(hazard.label)), hazard.kind).second);
    }
    return found;
  }

  [[nodiscard]] ByteRange array(std::size_t index) const {
    return ByteRange::at(&memory_[index * array_cells], 4 * array_cells);
  }

  Checker checker;

 private:
  [[nodiscard]] ByteMap bytes(const reference::Cells& cells, PlaceId place) const {
    ByteMap map;
    for (const std::size_t cell : cells) map.add({ByteRange::at(&memory_[cell], 4), place});
    return map;
  }

  void run_on_host(const reference::Operation& operation, PlaceId here) {
    const Access access = operation.writes.empty() ? Access::read : Access::write;
    Footprint put_off;
    for (const std::size_t cell : access == Access::read ? operation.reads : operation.writes) {
      Footprint one;
      one.of(access) = bytes({cell}, here);
      const ByteRange range = one.of(access).bounds();
      ByteRange around = ByteRange::everything();
      const Interest interest = checker.interest(range.begin, access, around);
      EXPECT_TRUE(around.contains(range));
      if (interest == Interest::later) put_off.writes.add(one.writes);
      if (interest != Interest::now) continue;
      checker.note(std::exchange(put_off, {}));
      checker.use({UseKind::host_code, {}, one, Side::device});
    }
    checker.note(put_off);
  }

  reference::Memory memory_{};
  int next_number_ = 0;
  std::set<int> wasted_;
};

TEST(Checker, AgreesWithTheReferenceModelOnRandomPrograms) {
  reference::compare_on_random_programs<CheckedMemory>(300);
}

TEST(Checker, LetsKernelsShareBytesOnlyUnderOneGuard) {
  CheckedMemory machine;
  const ByteRange sums = machine.array(reference::device);
  const auto hazards_of = [&](int queue, Guard guard) {
    const ByteMap bytes{sums, machine.place(UseKind::kernel, 10, guard)};
    machine.checker.use({UseKind::kernel, CheckedMemory::instance(queue), {bytes, bytes}});
    return machine.checker.take_hazards().size();
  };
  constexpr Guard lock = 4096;
  EXPECT_EQ(hazards_of(1, lock), 0U);
  EXPECT_EQ(hazards_of(2, lock), 0U);
  EXPECT_EQ(hazards_of(3, lock + 4), 1U);
  machine.checker.finish_all_instances();
  // An atomic access does not stand for the plain one before it.
  EXPECT_EQ(hazards_of(1, no_guard), 0U);
  EXPECT_EQ(hazards_of(1, atomic_guard), 0U);
  EXPECT_EQ(hazards_of(2, atomic_guard), 1U);
}

TEST(Checker, CallsNoWriteWastedThatMayHaveBeenRead) {
  CheckedMemory machine;
  const ByteRange view = machine.array(reference::device);
  machine.run({UseKind::fill, 1, {}, {reference::device * array_cells}}, 1);
  machine.checker.use({UseKind::mpi_call, CheckedMemory::instance(1), {{}, {}, view}});
  machine.checker.free(view, Places::unknown);
  EXPECT_TRUE(machine.wasted().empty());
}

}  // namespace
}  // namespace kbudget::detail
