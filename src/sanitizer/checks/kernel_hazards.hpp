#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "sanitizer/checks/hazard_checks.hpp"
#include "sanitizer/shadow/kernel_order.hpp"

namespace kbudget::detail {

/// How the program knows the units of one stage of a kernel.
struct StageNames {
  std::vector<std::int64_t> lower{};  ///< Of each index of an iteration. Empty for teams.
  std::vector<std::int64_t> extents{};
  bool is_first_index_fastest = true;
  std::size_t lanes = 0;  ///< Of each thread of a team; or 0, if the stage is no more than one thread.
};

/// The hazards that show while one kernel runs: the first of each kind for each View.
class KernelHazards {
 public:
  struct Use {
    SharedStack stack{};  ///< Null for none.
    Access access = Access::read;
  };
  struct Entry {
    Use own;
    HazardExample example{};
    HazardForm form = HazardForm::usual;
    Use other{};
  };

  explicit KernelHazards(const KernelOrder& order) : order_(order) {}

  void begin_stage(StageNames names) { names_ = std::move(names); }
  /// "iteration 16", or "thread 3 of team 0"
  [[nodiscard]] std::string actor_of(Strand strand) const;

  [[nodiscard]] bool has(HazardKind kind, const KnownMemory& memory) const {
    return !found_.empty() && found_.count(key_of(kind, memory)) != 0;
  }
  [[nodiscard]] bool has_race() const;
  /// Calls `make()` for the `Entry`, unless it `has` one.
  template <class Make>
  void add(HazardKind kind, const KnownMemory& memory, const Make& make) {
    if (!has(kind, memory)) found_.emplace(key_of(kind, memory), Found{found_.size(), memory, make()});
  }

  /// In the order in which they were found. It starts anew.
  std::vector<Hazard> take(Places& places, PlaceId launch);

 private:
  using Key = std::tuple<Address, HazardKind>;
  struct Found {
    std::size_t number;
    KnownMemory memory;
    Entry entry;
  };

  static Key key_of(HazardKind kind, const KnownMemory& memory) {
    // Teams that wait for each other have their scratch at different addresses.
    return {memory.is_scratch ? std::hash<std::string>()(memory.label) : memory.data.begin, kind};
  }

  const KernelOrder& order_;
  StageNames names_;
  std::map<Key, Found> found_;
};

}  // namespace kbudget::detail
