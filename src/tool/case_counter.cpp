#include "tool/case_counter.hpp"

#include <utility>

namespace kbudget::detail {

CaseCounter::CaseCounter(const Recorder& whole, Report report) : options_(whole.options()), report_(std::move(report)) {
  around_cases_[""].add(whole.snapshot());
}

void CaseCounter::enter(const std::string& name, Extent extent) {
  end_stretch();
  if (name.empty()) end_suites();
  name_ = name;
  extent_ = extent;
  options_.logs_order = extent == Extent::test_case;
  recorder_ = std::make_unique<Recorder>(options_);
  recorder_->start();
}

void CaseCounter::end_stretch() {
  if (!recorder_) return;
  recorder_->stop();
  if (extent_ != Extent::around_cases) {
    report_(name_, extent_, recorder_->snapshot());
  } else {
    around_cases_[name_].add(recorder_->snapshot());
  }
}

void CaseCounter::end_suites() {
  for (auto suite = around_cases_.upper_bound(""); suite != around_cases_.end(); suite = around_cases_.erase(suite)) {
    report_(suite->first + ", set-up and tear-down", Extent::around_cases, std::move(suite->second));
  }
}

void CaseCounter::finish() {
  end_stretch();
  end_suites();
  report_("outside its tests", Extent::around_cases, std::move(around_cases_[""]));
}

}  // namespace kbudget::detail
