#include "simulated_gpu/tracking/sampling.hpp"

#include <gtest/gtest.h>

#include "simulated_gpu/tracking/byte_set.hpp"

namespace kbudget::detail {
namespace {

ByteSet observed_in_launch(Sampling& sampling, std::uint64_t size, std::uint64_t accesses) {
  sampling.begin_launch();
  ByteSet observed;
  for (std::uint64_t done = 0; done < size;) {
    const Stretch stretch = sampling.next(done, size);
    EXPECT_TRUE(stretch.length > 0 && stretch.length <= size - done);
    if (stretch.is_observed) observed.add(ByteRange{done, done + stretch.length});
    done += std::max<std::uint64_t>(stretch.length, 1);
  }
  sampling.end_launch(accesses);
  return observed;
}

TEST(Sampling, ObservesAllUntilTheAllowanceIsSpentAndAgainOnceItIsRenewed) {
  const ByteRange all{0, 5000};
  Sampling sampling;
  EXPECT_TRUE(observed_in_launch(sampling, all.end, Sampling::allowance / 2) == all);
  EXPECT_TRUE(observed_in_launch(sampling, all.end, Sampling::allowance / 2) == all);
  const ByteSet sample = observed_in_launch(sampling, all.end, 0);
  EXPECT_FALSE(sample == all);
  EXPECT_TRUE(sample.bounds() == all);
  sampling.renew_allowance();
  EXPECT_TRUE(observed_in_launch(sampling, all.end, 0) == all);
}

TEST(Sampling, ObservesASmallShareAndInTheEndEveryIterationOfALongLoop) {
  for (const std::uint64_t size : {1U, 2U, 50U, 128U, 700U, 1024U, 3000U, 1'000'003U}) {
    Sampling sampling;
    observed_in_launch(sampling, size, Sampling::allowance);
    ByteSet ever;
    std::uint64_t total = 0;
    for (int launch = 0; launch < 512; ++launch) {
      const ByteSet observed = observed_in_launch(sampling, size, 0);
      for (const ByteRange range : observed) total += range.size();
      ever.add(observed);
    }
    EXPECT_LT(total, 512 * size / 40) << size;
    EXPECT_TRUE(ever.bounds() == (ByteRange{0, size})) << size;
    EXPECT_TRUE(size < 1024 || ever == (ByteRange{0, size})) << size;
  }
}

}  // namespace
}  // namespace kbudget::detail
