#pragma once

#include <cstdint>
#include <optional>
#include <string>

// What the launchers of parallel jobs tell a process through its environment.

namespace kbudget::detail {

struct PlaceInJob {
  std::int64_t rank = 0;
  std::optional<std::int64_t> ranks;  ///< Not every launcher tells it.
};

/// The word of the innermost launcher, if there is one.
std::optional<PlaceInJob> place_from_launcher();

/// The innermost launcher's name for the job, or "".
std::string job_from_launcher();

/// A text that changes when a launcher comes between two processes.
std::string launcher_fingerprint();

}  // namespace kbudget::detail
