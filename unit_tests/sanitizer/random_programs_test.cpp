#include <array>
#include <set>
#include <string>

#include "sanitizer/programs.hpp"
#include "sanitizer/random_program.hpp"

namespace programs {
namespace {

namespace reference = kbudget::detail::reference;
using kbudget::detail::UseKind;
using reference::array_cells;
using Cell = std::uint32_t;

/// Runs the model's operations as real kernels, copies and host code, and reads the counts after each.
/// A cell of the model is `Width` elements, each of which has an iteration of its own.
template <std::size_t Width>
class KokkosMachine {
 public:
  static constexpr bool has_small_arrays = Width == 1;

  KokkosMachine() {
    arrays_ = {dual_.view_host().data(), dual_.view_device().data(), host_.data(), device_.data(), shared_.data()};
    for (Gpu& instance : instances_) instance = new_instance();
    Kokkos::fence();
    counter_.start();
  }
  KokkosMachine(const KokkosMachine&) = delete;
  KokkosMachine& operator=(const KokkosMachine&) = delete;
  ~KokkosMachine() { Kokkos::fence(); }

  [[nodiscard]] const reference::Memory& memory() const { return values_; }
  void wait_for(int queue) { instances_[static_cast<std::size_t>(queue - 1)].fence(); }

  [[nodiscard]] std::set<int> wasted() const {
    const kbudget::Counts counts = counter_.counts();
    std::set<int> numbers;
    for (int number = 0; number < next_number_; ++number) {
      const std::string region = "write " + std::to_string(number);
      if (counts[kbudget::copies().wasted().in(region)] + counts[kbudget::fills().wasted().in(region)] > 0)
        numbers.insert(number);
    }
    return numbers;
  }

  reference::Model::Hazards run(const reference::Operation& operation, Cell value) {
    const kbudget::Counts counts = kbudget::measure([&] { perform(operation, value); });
    auto from = operation.reads.begin();
    for (const std::size_t cell : operation.writes)
      values_[cell] = operation.kind == UseKind::copy ? values_[*from++] : value;

    using kbudget::detail::HazardKind;
    reference::Model::Hazards found;
    const std::array<const char*, reference::array_count> labels{"dual_mirror", "dual", "host", "device", "shared"};
    for (std::size_t i = 0; i < labels.size() && counts[kbudget::hazards()] > 0; ++i) {
      const auto on_array = kbudget::hazards().named(labels[i]);
      const auto array = static_cast<reference::Array>(i);
      if (counts[on_array.wrong_side()] == 1) found.emplace(array, HazardKind::wrong_side);
      if (counts[on_array.races()] == 1) found.emplace(array, HazardKind::race);
      if (counts[on_array.stale()] == 1) found.emplace(array, HazardKind::stale);
    }
    EXPECT_EQ(counts[kbudget::hazards()], static_cast<std::int64_t>(found.size()));
    return found;
  }

 private:
  using Pointers = std::array<Cell*, array_cells>;

  [[nodiscard]] Pointers pointers(const reference::Cells& cells) const {
    Pointers all{};
    Cell** next = all.data();
    for (const std::size_t cell : cells) *next++ = arrays_[reference::array_of(cell)] + (cell % array_cells * Width);
    return all;
  }

  void perform(const reference::Operation& operation, Cell value) {
    const auto touch = [reads = pointers(operation.reads), writes = pointers(operation.writes), value,
                        is_atomic = operation.is_atomic](int iteration) {
      // The iterations jump about in memory.
      const std::size_t at = static_cast<std::size_t>(iteration) * 97 % Width;
      for (Cell* const cell : reads) {
        if (cell != nullptr && (is_atomic ? Kokkos::atomic_load(cell + at) : cell[at]) > value)
          Kokkos::abort("a value from the future");
      }
      for (Cell* const cell : writes) {
        if (cell != nullptr && is_atomic) Kokkos::atomic_store(cell + at, value);
        if (cell != nullptr && !is_atomic) cell[at] = value;
      }
    };
    if (operation.kind == UseKind::host_code) {
      for (int i = 0; i < int{Width}; ++i) touch(i);
      return;
    }
    const Gpu& instance = instances_[static_cast<std::size_t>(operation.queue - 1)];
    if (operation.kind == UseKind::kernel) {
      Kokkos::parallel_for(Range(instance, 0, Width), touch);
      return;
    }

    // The checker goes by addresses, so it does not matter which space these claim.
    const auto view = [&](const reference::Cells& cells) {
      return Kokkos::View<Cell*>(pointers(cells)[0], cells.size() * Width);
    };
    Kokkos::Profiling::pushRegion("write " + std::to_string(next_number_++));
    if (operation.kind == UseKind::copy) Kokkos::deep_copy(instance, view(operation.writes), view(operation.reads));
    if (operation.kind == UseKind::fill) Kokkos::deep_copy(instance, view(operation.writes), value);
    Kokkos::Profiling::popRegion();
  }

  Kokkos::DualView<Cell*> dual_{"dual", array_cells* Width};
  Kokkos::View<Cell*, Kokkos::HostSpace> host_{"host", array_cells* Width};
  Kokkos::View<Cell*> device_{"device", array_cells* Width};
  Kokkos::View<Cell*, Kokkos::SharedSpace> shared_{"shared", array_cells* Width};
  std::array<Cell*, reference::array_count> arrays_{};
  std::array<Gpu, reference::instance_count> instances_;
  reference::Memory values_{};
  kbudget::Counter counter_;
  int next_number_ = 0;
};

TEST(RandomPrograms, HaveTheHazardsAndWasteOfTheReferenceModel) {
  reference::compare_on_random_programs<KokkosMachine<1>>(20);
}

TEST(RandomPrograms, DoSoWithManyIterationsOverSeveralPages) {
  reference::compare_on_random_programs<KokkosMachine<701>>(20);
}

}  // namespace
}  // namespace programs
