#include <gtest/gtest.h>

#include <array>

#include "support/findings.hpp"

TEST(RepeatedAllocations, LeaveALoopThatKeepsAllItsViews) {
  using namespace fake;
  const auto loop = [](bool frees) {
    const std::array<char, 10> memory{};
    return Examined([&] {
      for (const char& address : memory) {
        allocate("level", 64, &address);
        if (frees) release(&address, 64);
      }
    });
  };
  EXPECT_EQ(loop(false).kinds(), Kinds{});
  EXPECT_EQ(loop(true).first().rule, R"(allocations().user().named("level") <= 1)");
}
