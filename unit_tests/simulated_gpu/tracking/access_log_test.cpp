#include "simulated_gpu/tracking/access_log.hpp"

#include <gtest/gtest.h>

#include <random>

namespace kbudget::detail {
namespace {

TEST(AccessLog, GivesBackExactlyWhatWasWrittenAndWhatWasReadBeforeThat) {
  std::mt19937 random(2);
  AccessLog log;
  for (const Address pages : {1U, 3U, 700U}) {
    Footprint expected;
    for (int i = 0; i < 2000; ++i) {
      const Address begin = 4096 + (random() % pages * 4096) + (random() % 200) - 100;
      const ByteRange range{begin, begin + 1 + (random() % (i % 50 == 0 ? 300 : 8))};
      const Access access = random() % 4 == 0 ? Access::write : Access::read;
      ASSERT_EQ(log.has_written(range), expected.writes.contains(range));
      if (!log.try_add(range.begin, range.size(), access)) log.add(range, access);
      ByteSet bytes = range;
      if (access == Access::read) bytes.remove(expected.writes);
      (access == Access::read ? expected.reads : expected.writes).add(bytes);
    }
    EXPECT_EQ(log.accesses(), 2000U);
    Footprint logged;
    log.move_to(logged);
    EXPECT_TRUE(logged.reads == expected.reads);
    EXPECT_TRUE(logged.writes == expected.writes);
  }
}

TEST(AccessLog, KeepsWholePagesApartFromPartsOnceTheyShareTheirBits) {
  AccessLog log;
  Footprint expected;
  for (Address page = 1; page < 3000; ++page) {
    const ByteRange range{page * 4096, ((page + 1) * 4096) - (page % 100 == 0 ? 1 : 0)};
    log.add(range, page % 2 == 0 ? Access::write : Access::read);
    (page % 2 == 0 ? expected.writes : expected.reads).add(range);
  }
  log.add({4096, 4097}, Access::write);
  expected.writes.add(ByteRange{4096, 4097});
  log.add({8192, 8200}, Access::read);
  Footprint logged;
  log.move_to(logged);
  EXPECT_TRUE(logged.reads == expected.reads);
  EXPECT_TRUE(logged.writes == expected.writes);
}

}  // namespace
}  // namespace kbudget::detail
