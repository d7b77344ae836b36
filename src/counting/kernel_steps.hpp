#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "counting/visit_series.hpp"

namespace kbudget::detail {

/// The stretches of one thread that start with the launches of one kernel. The last runs to the end.
class KernelStep {
 public:
  void launch(ThreadProgress& now) {
    series_.end(current_, now);
    series_.begin(now);
    current_ = ++launches_;
  }

  /// As `launch` if the step that ends is like the last and no waste is followed. Otherwise it does nothing.
  bool launch_if_like_last(ThreadProgress& now) {
    if (!series_.would_extend_streak(current_, now)) return false;
    series_.extend_streak();
    series_.begin(now);
    launches_ = ++current_;
    return true;
  }

 private:
  friend class KernelSteps;

  std::int64_t launches_ = 0;
  std::int64_t current_ = 0;  ///< 0 before this thread's first launch.
  VisitSeries series_;
};

/// Those of all kernels whose steps are kept.
class KernelSteps {
 public:
  /// Null if this kernel's are not. `past` has seen what earlier threads did.
  KernelStep* find_or_add(const Event& kernel, const VisitSeries& past);

  /// Ends the steps of a thread that ends.
  void end_all(ThreadProgress& now);

  void add_waste_tallies(std::vector<std::shared_ptr<WasteTally>>& tallies);

  /// Adds those whose names are free, the current steps included.
  void export_to(std::unordered_map<std::string, Visits>& by_name, ThreadProgress& now) const;

 private:
  std::unordered_map<std::string, KernelStep> by_label_;
};

}  // namespace kbudget::detail
