#include "counting/kernel_steps.hpp"

#include <algorithm>
#include <utility>

#include "model/kokkos_names.hpp"
#include "util/environment.hpp"

namespace kbudget::detail {

KernelStep* KernelSteps::find_or_add(const Event& kernel, const VisitSeries& past) {
  if (const auto known = by_label_.find(kernel.label); known != by_label_.end()) return &known->second;
  const std::vector<std::string> names = split(environment("KBUDGET_STEPS"), '\t');
  const bool is_named = std::find(names.begin(), names.end(), kernel.label) != names.end();
  if (!is_named && (is_implied(kernel) || by_label_.size() >= Visits::max_unnamed_kernels)) return nullptr;
  KernelStep& step = by_label_[kernel.label];
  step.series_ = past;
  if (!is_named) step.series_.limit_to(Visits::max_values_of_unnamed_kernel);
  return &step;
}

void KernelSteps::end_all(ThreadProgress& now) {
  for (auto& [label, step] : by_label_) {
    step.series_.end(std::exchange(step.current_, 0), now);
    step.series_.begin(now);
  }
}

void KernelSteps::add_waste_tallies(std::vector<std::shared_ptr<WasteTally>>& tallies) {
  for (auto& [label, step] : by_label_) {
    if (!step.series_.has_given_up()) tallies.push_back(step.series_.waste_tally());
  }
}

void KernelSteps::export_to(std::unordered_map<std::string, Visits>& by_name, ThreadProgress& now) const {
  for (const auto& [label, step] : by_label_) {
    const auto [entry, is_free] = by_name.try_emplace(label);
    if (!is_free) continue;
    entry->second.of_kernel = true;
    entry->second.count = step.launches_;
    VisitSeries ended = step.series_;
    if (step.current_ != 0) ended.end(step.current_, now);
    ended.export_to(entry->second);
  }
}

}  // namespace kbudget::detail
