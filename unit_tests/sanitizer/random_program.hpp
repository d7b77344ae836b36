#pragma once

#include <gtest/gtest.h>

#include <random>

#include "sanitizer/reference_model.hpp"

namespace kbudget::detail::reference {

constexpr int instance_count = 12;

/// A host View's pages count as read when their neighbours are, which may hide waste but never invents it.
inline std::set<int> with_hidden_waste(std::set<int> found, const std::set<int>& all,
                                       const std::vector<Array>& targets) {
  for (const int number : all) {
    const Array target = targets[static_cast<std::size_t>(number)];
    if (target == host || target == dual_host) found.insert(number);
  }
  return found;
}

/// Runs a random program on a `Machine` and on the model, and compares what they find at each step.
///
/// The machine has `has_small_arrays`, `memory()`, `wait_for(queue)`, `wasted()`, and `run(operation, value)`, which
/// returns the hazards. Copies move their cells, and all else writes `value`. Queues 1 to `instance_count` are
/// instances.
template <class Machine>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): much of it is in the assertions
void compare_on_random_program(Machine& machine, unsigned seed, std::map<HazardKind, int>& seen, std::size_t& wasted) {
  std::mt19937 random(seed);
  const auto pick = [&](std::size_t count) -> std::size_t { return random() % count; };
  const auto cells = [&](std::size_t array, std::size_t start, std::size_t count) {
    Cells chosen;
    for (std::size_t i = 0; i < count; ++i) chosen.insert((array * array_cells) + start + i);
    return chosen;
  };
  const auto some_of = [&](std::initializer_list<Array> usual) {
    const std::size_t array = pick(12) == 0 ? pick(array_count) : usual.begin()[pick(usual.size())];
    Cells chosen = cells(array, 0, array_cells);
    for (std::size_t holes = pick(3) * 4; holes > 0; --holes) chosen.erase((array * array_cells) + pick(array_cells));
    return chosen;
  };

  Model model(Machine::has_small_arrays);
  const std::size_t instances = seed % 2 == 0 ? 3 : instance_count;
  std::vector<Array> targets;
  for (std::uint32_t step = 1; step <= 60; ++step) {
    const int instance = 1 + static_cast<int>(pick(instances));
    const std::size_t length = pick(2) == 0 ? array_cells : array_cells / 2;
    const std::size_t start = pick(2) * (array_cells - length);
    Operation operation;
    switch (pick(8)) {
      case 0:
      case 1:
        operation = {UseKind::kernel, instance, some_of({dual_device, device, shared}),
                     some_of({dual_device, device, shared}), pick(3) == 0};
        break;
      case 2:
      case 3: {
        const std::size_t on_gpu = std::array{dual_device, device, shared}[pick(3)];
        const std::size_t other = pick(2) == 0 ? dual_host : host;
        operation = {UseKind::copy, instance, cells(on_gpu, start, length),
                     cells(other, pick(4) == 0 ? 0 : start, length)};
        if (pick(2) == 0) std::swap(operation.reads, operation.writes);
        break;
      }
      case 4:
        operation = {UseKind::fill, instance, {}, cells(pick(2) == 0 ? device : dual_device, start, length)};
        break;
      case 5:
        operation = {UseKind::host_code};
        (pick(2) == 0 ? operation.reads : operation.writes) = some_of({dual_host, host, shared});
        break;
      default:
        model.wait_for(instance);
        machine.wait_for(instance);
        continue;
    }
    const Model::Hazards expected = model.run(operation, machine.memory());
    ASSERT_EQ(machine.run(operation, step), expected) << "seed " << seed << ", step " << step;
    if (operation.kind == UseKind::copy || operation.kind == UseKind::fill)
      targets.push_back(array_of(*operation.writes.begin()));
    const std::set<int> found =
        Machine::has_small_arrays ? machine.wasted() : with_hidden_waste(machine.wasted(), model.wasted(), targets);
    ASSERT_EQ(found, model.wasted()) << "seed " << seed << ", step " << step;
    for (const auto& hazard : expected) ++seen[hazard.second];
  }
  wasted += model.wasted().size();
}

/// Also checks that the programs had all kinds of faults.
template <class Machine>
void compare_on_random_programs(unsigned count) {
  std::map<HazardKind, int> seen;
  std::size_t wasted = 0;
  for (unsigned seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    Machine machine;
    compare_on_random_program(machine, seed, seen, wasted);
  }
  for (const HazardKind kind : {HazardKind::wrong_side, HazardKind::race, HazardKind::stale}) {
    EXPECT_GT(seen[kind], static_cast<int>(count) / 2);
  }
  EXPECT_GT(wasted, count);
}

}  // namespace kbudget::detail::reference
