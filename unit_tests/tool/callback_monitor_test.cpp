#include "tool/callback_monitor.hpp"

#include "support/expectations.hpp"

using namespace kbudget;

TEST(CallbackMonitor, NoticesWhatNoLongerArrives) {
  using detail::Callback;
  using detail::CallbackMonitor;
  constexpr std::uint64_t recent = 20240906;
  const detail::ToolActions silent{[](std::uint32_t) {}, {}};
  const detail::ToolActions working{
      [](std::uint32_t id) { EXPECT_FALSE(CallbackMonitor::admits<Callback::begin_fence>("probe", id, nullptr)); }, {}};
  EXPECT_HAS(CallbackMonitor::find_fault(20210225, working, {}), "too old");
  EXPECT_HAS(CallbackMonitor::find_fault(recent, silent, {}), "fence callback");
  EXPECT_EQ(CallbackMonitor::find_fault(recent, working, {}), "");
  CallbackMonitor::watch<Callback::end_deep_copy>();
  EXPECT_TRUE(CallbackMonitor::admits<Callback::end_deep_copy>());
  EXPECT_HAS(CallbackMonitor::find_fault(recent, working, {}), "deep_copy callback");
}
