#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "stacks/use_lines.hpp"
#include "util/fields.hpp"
#include "util/traits_table.hpp"

namespace kbudget::detail {

/// Each has a row in `hazard_kinds` and a method of `Selector`. Add a new one last: a report's checksum has the
/// numbers.
enum class HazardKind : std::uint8_t { none, wrong_side, race, stale };

/// What uses memory on the simulated GPU.
enum class UseKind : std::uint8_t { none, host_code, kernel, copy, fill, mpi_call, free };

/// Why a copy, fill or initialization was not needed.
enum class Waste : std::uint8_t { none, overwritten, freed, repeated };

// Their names in JSON.
inline constexpr auto use_kinds = traits_table<Named<UseKind>>({{UseKind::none, "none"},
                                                                {UseKind::host_code, "host_code"},
                                                                {UseKind::kernel, "kernel"},
                                                                {UseKind::copy, "copy"},
                                                                {UseKind::fill, "fill"},
                                                                {UseKind::mpi_call, "mpi_call"},
                                                                {UseKind::free, "free"}});
inline constexpr auto waste_kinds = traits_table<Named<Waste>>({{Waste::none, "none"},
                                                                {Waste::overwritten, "overwritten"},
                                                                {Waste::freed, "freed"},
                                                                {Waste::repeated, "repeated"}});

struct HazardUse {
  UseKind kind = UseKind::none;
  bool writes = false;
  std::string label{};  ///< Of a kernel, if it is known; the name of an MPI call.

  static constexpr auto fields() {
    return std::tuple(Field{"by", &HazardUse::kind}, Field{"writes", &HazardUse::writes},
                      Field{"label", &HazardUse::label});
  }
  bool operator==(const HazardUse& other) const { return tie_fields(*this) == tie_fields(other); }
  bool operator<(const HazardUse& other) const { return tie_fields(*this) < tie_fields(other); }
};

/// The stacks of a hazard's row are those of both uses: see `stacks/stack_pair.hpp`.
struct HazardUses {
  HazardKind kind = HazardKind::none;
  HazardUse use{};
  HazardUse earlier{};  ///< What it races with, or what wrote the newer side. Of no kind if there is none.

  static constexpr auto fields() {
    return std::tuple(Field{"kind", &HazardUses::kind}, Field{"use", &HazardUses::use},
                      Field{"earlier", &HazardUses::earlier});
  }
  bool operator==(const HazardUses& other) const { return tie_fields(*this) == tie_fields(other); }
  bool operator<(const HazardUses& other) const { return tie_fields(*this) < tie_fields(other); }
};

/// Other words for a hazard in which one of the two uses is of a certain kind.
struct HazardVariant {
  HazardUse HazardUses::* which = nullptr;  ///< Null for no variant.
  UseKind by = UseKind::none;
  std::string_view cause{};  ///< This and the next are empty where they do not differ.
  std::string_view fix{};
};

/// All that differs between the kinds of hazard, but for how each is found. In a cause or a fix, "{earlier}" stands for
/// who made the earlier use, and "{access}" for its "read" or "write".
struct HazardTraits {
  HazardKind key{};
  std::string_view name{};     ///< In JSON and in budget files.
  std::string_view filter{};   ///< Of `hazards()`.
  std::string_view title{};    ///< Of its finding.
  std::string_view subject{};  ///< The View follows it.
  std::string_view cause{};
  std::string_view fix{};
  std::array<HazardVariant, 2> variants{};
};

// clang-format off
inline constexpr auto hazard_kinds = traits_table<HazardTraits>({
    {HazardKind::none, "none"},
    {HazardKind::wrong_side, "wrong_side", "wrong_side", "memory used on the wrong side",
     "wrong side for", "but it is in device memory", "use a mirror and deep_copy",
     {{{&HazardUses::use, UseKind::kernel, "but it is in host memory",
        "give the kernel a device View, and capture *this or copies of members in place of this"},
       {&HazardUses::use, UseKind::mpi_call, "but it is in device memory and MPI is not GPU-aware",
        "pass a host copy"}}}},
    {HazardKind::race, "race", "races", "race",
     "race on", "while {earlier} may still {access} it", "fence that instance between them",
     {{{&HazardUses::earlier, UseKind::mpi_call, "", "wait for its request between them"}}}},
    {HazardKind::stale, "stale", "stale", "stale data",
     "stale side of", "after {earlier} wrote the other side", "mark that side as modified, and sync between them"},
});
// clang-format on

/// Without `none`.
inline constexpr std::size_t hazard_kind_count = hazard_kinds.size() - 1;

/// For an enumeration that has `hazard_kind_count` values from its `first_hazard` on: the one for `kind`, which must
/// not be `none`.
template <class Enumeration>
constexpr Enumeration enumerator_for(HazardKind kind) {
  return static_cast<Enumeration>(static_cast<int>(Enumeration::first_hazard) + static_cast<int>(kind) - 1);
}

/// An array of `convert(row)` for each row of `hazard_kinds` but `none`.
template <class Convert>
constexpr auto map_hazard_kinds(const Convert& convert) {
  std::array<decltype(convert(HazardTraits())), hazard_kind_count> results{};
  for (std::size_t i = 0; i < hazard_kind_count; ++i)
    results[i] = convert(hazard_kinds[static_cast<HazardKind>(i + 1)]);
  return results;
}

/// The parts of the message for a hazard.
struct HazardText {
  std::string subject;  ///< `race on "halo"`
  std::string use;      ///< `MPI_Send reads it at comm.cpp:402`
  std::string cause;    ///< `while kernel "pack" from comm.cpp:396 may still write it`
  std::string fix;      ///< `fence that instance between them`
};

/// `label` and `space` are the View's.
HazardText describe(const HazardUses& hazard, const std::string& label, const std::string& space,
                    const UseLines& lines = {}, const UseLines& earlier_lines = {});

/// "freed before it is read"
std::string describe(Waste waste);

}  // namespace kbudget::detail
