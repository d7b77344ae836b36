#include "simulated_gpu/tracking/byte_set.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace kbudget::detail {
namespace {

using Bits = std::bitset<64>;

Bits bits_of(const ByteSet& set) {
  Bits bits;
  Address last_end = 0;
  for (const ByteRange range : set) {
    EXPECT_TRUE(!range.empty() && (last_end == 0 || last_end < range.begin));
    for (Address at = range.begin; at < range.end; ++at) bits.set(at);
    last_end = range.end;
  }
  return bits;
}

TEST(ByteSet, AgreesWithASetOfBits) {
  std::mt19937 random(1);
  const auto random_set = [&] {
    ByteSet set;
    Bits bits;
    for (auto count = random() % 8; count > 0; --count) {
      const Address begin = random() % 56;
      const ByteRange range{begin, begin + (random() % 8)};
      set.add(range);
      bits |= bits_of(range);
    }
    EXPECT_EQ(bits_of(set), bits);
    return set;
  };
  for (int round = 0; round < 1000; ++round) {
    const ByteSet a = random_set();
    const ByteSet b = random_set();
    ByteSet sum = a;
    sum.add(b);
    ByteSet rest = a;
    rest.remove(b);
    ASSERT_EQ(bits_of(sum), bits_of(a) | bits_of(b));
    ASSERT_EQ(bits_of(rest), bits_of(a) & ~bits_of(b));
    ASSERT_EQ(bits_of(a.within(b)), bits_of(a) & bits_of(b));
    const Address at = random() % 64;
    const Bits around = bits_of(a.uniform_around(at).within({0, 64}));
    ASSERT_TRUE(around[at]);
    ASSERT_EQ(around & bits_of(a), a.contains(at) ? around : Bits());
  }
}

}  // namespace
}  // namespace kbudget::detail
