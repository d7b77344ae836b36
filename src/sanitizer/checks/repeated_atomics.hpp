#pragma once

#include <map>
#include <optional>
#include <utility>

#include "sanitizer/checks/kernel_hazards.hpp"
#include "sanitizer/shadow/cell.hpp"

namespace kbudget::detail {

/// Finds atomic additions outside vector loops and `single` that all lanes of a thread make alike.
///
/// Lanes may carry values of their own out of a vector loop, and then add on purpose. That shows when, at any time in
/// the stage, only some of them come to the addition.
class RepeatedAtomics {
 public:
  template <class Make>
  void add_of_all_lanes(SiteNumber site, const KnownMemory& memory, const Make& make_entry) {
    if (by_site_.count(site) == 0) by_site_.emplace(site, std::pair(memory, make_entry()));
  }
  void add_of_some_lanes(SiteNumber site) { by_site_[site].reset(); }

  void end_stage(KernelHazards& hazards) {
    for (const auto& entry : std::exchange(by_site_, {})) {
      if (const auto& found = entry.second)
        hazards.add(HazardKind::divergent, found->first, [&] { return found->second; });
    }
  }

 private:
  std::map<SiteNumber, std::optional<std::pair<KnownMemory, KernelHazards::Entry>>> by_site_;
};

}  // namespace kbudget::detail
