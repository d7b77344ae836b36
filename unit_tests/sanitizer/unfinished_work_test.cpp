#include "sanitizer/shadow/unfinished_work.hpp"

#include <gtest/gtest.h>

namespace kbudget::detail {
namespace {

constexpr ByteRange shared_word{8, 16};

Queue numbered_instance(int number) { return {Queue::Kind::instance, static_cast<std::uint64_t>(number)}; }

TEST(UnfinishedWork, TakesNoMoreRoomWithEachStep) {
  Places places;
  UnfinishedWork work(places);
  const auto stack = std::make_shared<const CallStack>(std::vector<std::uint64_t>{10});
  PlaceId last = 0;
  for (int step = 0; step < 2000; ++step) {
    last = places.of_call(UseKind::kernel, "step " + std::to_string(step), stack);
    work.start(numbered_instance(1), {{shared_word, last}});
  }
  EXPECT_EQ(work.batches(), 1U);
  EXPECT_LT(last, 1100U);
  const std::vector<const ByteMap*> readers = work.unordered({}, Access::read, shared_word);
  ASSERT_EQ(readers.size(), 1U);
  EXPECT_EQ(places[readers[0]->first_in(shared_word).value_or(ByteRun{}).value].label, "step 1999");
}

TEST(UnfinishedWork, TakesNoMoreRoomWhenQueuesWaitForEachOther) {
  Places places;
  UnfinishedWork work(places);
  const Queue event{Queue::Kind::event, 1};
  for (int step = 0; step < 2000; ++step) {
    const Queue now = numbered_instance(1 + (step % 2));
    work.order(event, now);
    ASSERT_TRUE(work.unordered(now, Access::write, shared_word).empty());
    work.start(now, {{}, shared_word});
    work.forget_waits(event);
    work.order(now, event);
  }
  EXPECT_LT(work.batches(), 6U);
  EXPECT_FALSE(work.unordered(numbered_instance(3), Access::write, shared_word).empty());
  work.finish(event);
  EXPECT_EQ(work.batches(), 0U);
}

}  // namespace
}  // namespace kbudget::detail
