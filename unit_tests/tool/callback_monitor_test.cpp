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
  const std::vector<std::string> none_lost;
  EXPECT_HAS(CallbackMonitor::find_fault(recent, silent, std::nullopt), "were not found");
  EXPECT_HAS(CallbackMonitor::find_fault(20210225, working, none_lost), "too old");
  EXPECT_HAS(CallbackMonitor::find_fault(recent, silent, none_lost), "fence callback");
  EXPECT_EQ(CallbackMonitor::find_fault(recent, working, none_lost), "");
  CallbackMonitor::watch<Callback::end_deep_copy>();
  EXPECT_TRUE(CallbackMonitor::admits<Callback::end_deep_copy>());
  EXPECT_HAS(CallbackMonitor::find_fault(recent, working, none_lost), "deep_copy callback");
}
