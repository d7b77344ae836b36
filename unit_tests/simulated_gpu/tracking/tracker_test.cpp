#include "simulated_gpu/tracking/tracker.hpp"

#include <gtest/gtest.h>

#include <string>

#include "simulated_gpu/tracking/random_program.hpp"

namespace kbudget::detail {
namespace {

using reference::array_cells;

SharedOrigin origin(UseKind kind, std::uint64_t line = 0, std::string label = "") {
  return std::make_shared<const UseOrigin>(
      UseOrigin{kind, std::move(label), std::make_shared<const CallStack>(std::vector{line})});
}

Queue instance(int number) { return {Queue::Kind::instance, static_cast<std::uint64_t>(number)}; }

/// Drives the tracker as the simulated GPU does.
class TrackedMemory {
 public:
  TrackedMemory() {
    constexpr std::array kinds{MemoryKind::host, MemoryKind::device, MemoryKind::host, MemoryKind::device,
                               MemoryKind::shared};
    for (std::size_t i = 0; i < kinds.size(); ++i) tracker.allocate(array(i), {std::to_string(i), "", kinds[i]});
    tracker.pair_dual_view(array(reference::dual_host), array(reference::dual_device), nullptr);
  }

  [[nodiscard]] const reference::Memory& memory() const { return memory_; }
  [[nodiscard]] const std::set<int>& wasted() const { return wasted_; }
  void wait_for(int queue) { tracker.finish(instance(queue)); }

  reference::Model::Hazards run(const reference::Operation& operation, std::uint32_t value) {
    Footprint footprint{bytes(operation.reads), bytes(operation.writes)};
    footprint.possible_results = bytes(reference::possible_results(operation));
    const SharedOrigin here = origin(operation.kind, value % 3);
    tracker.begin_host_section();
    if (operation.kind == UseKind::host_code) {
      run_on_host(operation);
    } else if (operation.kind == UseKind::kernel) {
      ByteSet on_host = array(reference::dual_host);
      on_host.add(array(reference::host));
      tracker.use(instance(operation.queue), here, footprint, on_host);
    } else {
      const ByteRange to = footprint.writes.bounds();
      tracker.begin_write(to, footprint.reads.bounds(),
                          [this, number = next_number_++](Waste) { wasted_.insert(number); });
      if (operation.kind == UseKind::copy) tracker.copy(instance(operation.queue), here, to, footprint.reads.bounds());
      if (operation.kind == UseKind::fill) tracker.use(instance(operation.queue), here, footprint);
      tracker.end_write();
    }
    auto from = operation.reads.begin();
    for (const std::size_t cell : operation.writes)
      memory_[cell] = operation.kind == UseKind::copy ? memory_[*from++] : value;

    reference::Model::Hazards found;
    for (const Hazard& hazard : tracker.take_hazards()) {
      EXPECT_TRUE(found.emplace(static_cast<reference::Array>(std::stoi(hazard.memory.label)), hazard.kind).second);
    }
    return found;
  }

  [[nodiscard]] ByteRange array(std::size_t index) const {
    return ByteRange::at(&memory_[index * array_cells], 4 * array_cells);
  }

  Tracker tracker{[](UseKind kind) { return origin(kind); }};

 private:
  [[nodiscard]] ByteSet bytes(const reference::Cells& cells) const {
    ByteSet set;
    for (const std::size_t cell : cells) set.add(ByteRange::at(&memory_[cell], 4));
    return set;
  }

  void run_on_host(const reference::Operation& operation) {
    const Access access = operation.writes.empty() ? Access::read : Access::write;
    Footprint put_off;
    for (const std::size_t cell : access == Access::read ? operation.reads : operation.writes) {
      const ByteRange range = bytes({cell}).bounds();
      ByteRange around = ByteRange::everything();
      const Interest interest = tracker.interest(range.begin, access, around);
      EXPECT_TRUE(around.contains(range));
      if (interest == Interest::later) put_off.writes.add(range);
      if (interest != Interest::now) continue;
      tracker.note(std::exchange(put_off, {}));
      tracker.access_from_host(range, access);
    }
    tracker.note(put_off);
  }

  reference::Memory memory_{};
  int next_number_ = 0;
  std::set<int> wasted_;
};

TEST(Tracker, AgreesWithTheReferenceModelOnRandomPrograms) {
  reference::compare_on_random_programs<TrackedMemory>(300);
}

TEST(Tracker, LetsTwoKernelsShareBytesOnlyIfBothAreAtomic) {
  TrackedMemory machine;
  const ByteRange sums = machine.array(reference::device);
  const Footprint atomic{sums, sums, {}, {}, sums};
  machine.tracker.use(instance(1), origin(UseKind::kernel), atomic);
  machine.tracker.use(instance(2), origin(UseKind::kernel), atomic);
  EXPECT_TRUE(machine.tracker.take_hazards().empty());
  machine.tracker.use(instance(3), origin(UseKind::kernel), {sums});
  EXPECT_EQ(machine.tracker.take_hazards().size(), 1U);
}

TEST(Tracker, NeverCallsAWriteWastedThatAnUnobservedPartMayHaveRead) {
  TrackedMemory machine;
  const ByteRange view = machine.array(reference::device);
  machine.run({UseKind::fill, 1, {}, {reference::device * array_cells}}, 1);
  machine.tracker.use(instance(1), origin(UseKind::kernel), {{}, view, view, view});
  machine.tracker.free(view);
  EXPECT_TRUE(machine.wasted().empty());
}

TEST(UnfinishedWork, TakesNoMoreRoomWithEachStep) {
  UnfinishedWork work;
  for (int step = 0; step < 2000; ++step) {
    work.start(instance(1), origin(UseKind::kernel, 10, "step " + std::to_string(step)), {ByteRange{8, 16}});
  }
  EXPECT_LT(work.size(), 300U);
  EXPECT_EQ(work.races({}, {{}, ByteRange{8, 9}}).front().earlier.origin->label, "step 1999");
}

TEST(UnfinishedWork, TakesNoMoreRoomWhenQueuesWaitForEachOther) {
  UnfinishedWork work;
  const Queue event{Queue::Kind::event, 1};
  const Footprint writes{{}, ByteRange{8, 16}};
  for (int step = 0; step < 2000; ++step) {
    const Queue now = instance(1 + (step % 2));
    work.order(event, now);
    ASSERT_TRUE(work.races(now, writes).empty());
    work.start(now, origin(UseKind::kernel, 10), writes);
    work.forget_waits(event);
    work.order(now, event);
  }
  EXPECT_LT(work.size(), 6U);
  EXPECT_FALSE(work.races(instance(3), writes).empty());
  work.finish(event);
  EXPECT_EQ(work.size(), 0U);
}

}  // namespace
}  // namespace kbudget::detail
