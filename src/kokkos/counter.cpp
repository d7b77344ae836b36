#include "kbudget/counter.hpp"

#include "kbudget/error.hpp"
#include "kokkos/session.hpp"

namespace kbudget {
namespace {

detail::RecorderOptions options_for(Timing timing) {
  detail::RecorderOptions options;
  options.timing = timing;
  return options;
}

detail::Session& usable(const std::unique_ptr<detail::Session>& session) {
  if (!session) throw Error("this counter was moved from");
  return *session;
}

}  // namespace

Counter::Counter() : Counter(Timing::off) {}
Counter::Counter(Timing timing) : session_(std::make_unique<detail::Session>(options_for(timing))) {}
Counter::Counter(Counter&& other) noexcept = default;
Counter& Counter::operator=(Counter&& other) noexcept = default;
Counter::~Counter() = default;

void Counter::start() { usable(session_).start(); }
void Counter::stop() { usable(session_).stop(); }
void Counter::reset() { usable(session_).reset(); }
Counts Counter::counts() const { return usable(session_).counts(); }

}  // namespace kbudget
