#include "testing/skip_marker.hpp"

#include <cstdio>
#include <string>
#include <string_view>

namespace kbudget::detail {
namespace {

constexpr std::string_view ctest_marker = "[  SKIPPED ]";
constexpr std::string_view plain_marker = "[  Skipped ]";

// GoogleTest tells its listeners of an end in reverse order, so these two enclose the printer between them.

class CaptureBeforePrinter final : public ::testing::EmptyTestEventListener {
 public:
  void OnTestEnd(const ::testing::TestInfo& test) override { capture_if(test.result()->Skipped()); }

  void OnTestIterationEnd(const ::testing::UnitTest& tests, int iteration) override {
    has_failed_ = has_failed_ || tests.Failed();
    const bool is_last = iteration + 1 == ::testing::GTEST_FLAG(repeat);
    capture_if(tests.skipped_test_count() > 0 && (has_failed_ || !is_last));
  }

  void OnTestProgramEnd(const ::testing::UnitTest& tests) override {
    if (!tests.ad_hoc_test_result().Skipped() || has_failed_) return;
    std::printf("%s all tests, by an Environment\n", std::string(ctest_marker).c_str());
  }

  void print_captured() {
    if (!is_capturing_) return;
    is_capturing_ = false;
    std::string text = ::testing::internal::GetCapturedStdout();
    for (std::size_t at = text.find(ctest_marker); at != std::string::npos; at = text.find(ctest_marker, at)) {
      text.replace(at, ctest_marker.size(), plain_marker);
    }
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
  }

 private:
  void capture_if(bool wanted) {
    is_capturing_ = wanted;
    if (wanted) ::testing::internal::CaptureStdout();
  }

  bool has_failed_ = false;
  bool is_capturing_ = false;
};

class PrintAfterPrinter final : public ::testing::EmptyTestEventListener {
 public:
  explicit PrintAfterPrinter(CaptureBeforePrinter& capture) : capture_(&capture) {}

  void OnTestEnd(const ::testing::TestInfo& /*test*/) override { capture_->print_captured(); }
  void OnTestIterationEnd(const ::testing::UnitTest& /*tests*/, int /*iteration*/) override {
    capture_->print_captured();
  }

 private:
  CaptureBeforePrinter* capture_;
};

}  // namespace

void keep_skips_from_hiding_failures(::testing::TestEventListeners& listeners) {
  ::testing::TestEventListener* const printer = listeners.Release(listeners.default_result_printer());
  if (printer == nullptr) return;
  auto* const capture = new CaptureBeforePrinter;
  listeners.Append(new PrintAfterPrinter(*capture));
  listeners.Append(printer);
  listeners.Append(capture);
}

}  // namespace kbudget::detail
