#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "stacks/hazard_example.hpp"
#include "stacks/use_lines.hpp"
#include "util/fields.hpp"
#include "util/traits_table.hpp"

namespace kbudget::detail {

/// Each has a row in `hazard_kinds` and a method of `Selector`. Add a new one last: a report's checksum has the
/// numbers.
enum class HazardKind : std::uint8_t {
  none,
  wrong_side,
  race,
  stale,
  divergent,
  uninitialized,
  out_of_bounds,
  after_free
};

/// A way in which a hazard of some kind comes about, which has words and a fix of its own. Each has a row in
/// `hazard_forms`.
enum class HazardForm : std::uint8_t {
  usual,
  shared_update,
  shared_element,
  beside_atomic,
  no_memory_fence,
  no_barrier,
  team_update,
  between_lanes,
  lane_update,
  own_functor,
  lost_in_sync,
  repeated_atomic,
  no_memory,
};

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
  HazardUse earlier{};  ///< What it races with, wrote the newer side, or freed it. Of no kind if there is none.
  HazardForm form = HazardForm::usual;

  static constexpr auto fields() {
    return std::tuple(Field{"kind", &HazardUses::kind}, Field{"use", &HazardUses::use},
                      Field{"earlier", &HazardUses::earlier}, Field{"form", &HazardUses::form});
  }
  bool operator==(const HazardUses& other) const { return tie_fields(*this) == tie_fields(other); }
  bool operator<(const HazardUses& other) const { return tie_fields(*this) < tie_fields(other); }
};

/// The parts of the message for a hazard. In a table, these stand in them:
///
/// | {view}, {kernel} | the View, and the kernel that makes the use |
/// | {user}, {does}, {it}, {at} | who makes the use, "reads", what it touches, and " at" its lines |
/// | {actor}, {element} | the iteration or thread, and the View with its indices |
/// | {earlier}, {access} | who made the earlier use, and its "read" or "write" |
/// | {other}, {other at} | as in `HazardExample`, and " at" the line of the earlier use |
template <class Text>
struct HazardParts {
  Text subject{};  ///< `race on "halo"`
  Text use{};      ///< `MPI_Send reads it at comm.cpp:402`
  Text cause{};    ///< `while kernel "pack" from comm.cpp:396 may still write it`
  Text fix{};      ///< `fence that instance between them`
};
using HazardText = HazardParts<std::string>;
/// A part that is empty stays as a more general row has it.
using HazardWords = HazardParts<std::string_view>;

/// Other words for a hazard in which one of the two uses is of a certain kind.
struct HazardVariant {
  HazardUse HazardUses::* which = nullptr;  ///< Null for no variant.
  UseKind by = UseKind::none;
  HazardWords words{};
};

/// All that differs between the kinds of hazard, but for how each is found.
struct HazardTraits {
  HazardKind key{};
  std::string_view name{};    ///< In JSON and in budget files.
  std::string_view filter{};  ///< Of `hazards()`.
  std::string_view title{};   ///< Of its finding.
  HazardWords words{};
  std::array<HazardVariant, 2> variants{};
};

struct HazardFormTraits {
  HazardForm key{};
  std::string_view name{};  ///< In JSON and in budget files.
  HazardWords words{};
  bool is_within_kernel = false;  ///< Both uses are in one launch.
};

constexpr HazardFormTraits race_within_kernel(HazardForm key, std::string_view name, std::string_view fix) {
  return {key,
          name,
          {"race within {kernel} on {view}", "{actor} {does} {element}{at}", "and {other} {access}s it{other at}", fix},
          true};
}

// clang-format off
inline constexpr auto hazard_kinds = traits_table<HazardTraits>({
    {HazardKind::none, "none", "", "", {"hazard on {view}", "{user} {does} {it}{at}"}},
    {HazardKind::wrong_side, "wrong_side", "wrong_side", "memory used on the wrong side",
     {"wrong side for {view}", "", "but it is in device memory", "use a mirror and deep_copy"},
     {{{&HazardUses::use, UseKind::kernel, {"", "", "but it is in host memory",
        "give the kernel a device View, and capture *this or copies of members in place of this"}},
       {&HazardUses::use, UseKind::mpi_call, {"", "", "but it is in device memory and MPI is not GPU-aware",
        "pass a host copy"}}}}},
    {HazardKind::race, "race", "races", "race",
     {"race on {view}", "", "while {earlier} may still {access} it", "fence that instance between them"},
     {{{&HazardUses::earlier, UseKind::mpi_call, {"", "", "", "wait for its request between them"}}}}},
    {HazardKind::stale, "stale", "stale", "stale data",
     {"stale side of {view}", "", "after {earlier} wrote the other side",
      "mark that side as modified, and sync between them"}},
    {HazardKind::divergent, "divergent", "divergent", "divergent threads",
     {"divergence in {kernel}", "{actor} waits for the others{at}", "but {other}{other at}",
      "let all of them reach it: move it out of the branch, loop or single, and do not return before it"}},
    {HazardKind::uninitialized, "uninitialized", "uninitialized", "uninitialized memory",
     {"uninitialized memory in {view}", "", "but nothing has written it",
      "write it first: neither scratch nor a View made WithoutInitializing begins as zeros"}},
    {HazardKind::out_of_bounds, "out_of_bounds", "out_of_bounds", "access out of bounds",
     {"out of bounds for {view}", "", "but {other}", "correct the index or the size"}},
    {HazardKind::after_free, "after_free", "after_free", "use after free",
     {"use after free of {view}", "", "after {earlier} freed it",
      "keep a View that owns it, and take pointers and unmanaged Views anew after a resize"}},
});

inline constexpr auto hazard_forms = traits_table<HazardFormTraits>({
    {HazardForm::usual, "usual"},
    race_within_kernel(HazardForm::shared_update, "shared_update",
                       "use Kokkos::atomic_add or a ScatterView; if it is no sum, use another atomic or a lock"),
    race_within_kernel(HazardForm::shared_element, "shared_element",
                       "let each write only what no other uses: write to a second View, or split the kernel in two"),
    race_within_kernel(HazardForm::beside_atomic, "beside_atomic",
                       "make the plain access atomic too, or move it to a kernel of its own"),
    race_within_kernel(HazardForm::no_memory_fence, "no_memory_fence",
                       "if their atomic is to order them, call Kokkos::memory_fence() before it in the one and after it "
                       "in the other; otherwise use an atomic here too"),
    race_within_kernel(HazardForm::no_barrier, "no_barrier",
                       "call team_barrier() between them, or give each thread an element of its own"),
    race_within_kernel(HazardForm::team_update, "team_update",
                       "if the team is to do it once, use Kokkos::single(PerTeam(team), ...); if each thread adds its "
                       "part, use a reduction or an atomic; if one step follows another, call team_barrier()"),
    race_within_kernel(HazardForm::between_lanes, "between_lanes",
                       "use a parallel_reduce or an atomic, or give each lane an element of its own"),
    race_within_kernel(HazardForm::lane_update, "lane_update",
                       "each lane runs this code, so put it in Kokkos::single(PerThread(team), ...)"),
    {HazardForm::own_functor, "own_functor",
     {"wrong side for the functor of {kernel}", "{actor} writes it{at}",
      "but on a GPU all threads share one constant copy of it", "use a local variable or a View in place of the member"}},
    {HazardForm::lost_in_sync, "lost_in_sync",
     {"", "a sync overwrites it{at}", "after {earlier} changed this side",
      "sync before the other side is written, or call clear_sync_state() if these changes are not needed"}},
    {HazardForm::repeated_atomic, "repeated_atomic",
     {"divergence on {view}", "{user} adds to {it}{at}", "and each other lane of that thread does so too",
      "put it in Kokkos::single(PerThread(team), ...)"}},
    {HazardForm::no_memory, "no_memory",
     {"out of bounds", "{user} {does} an address{at}", "but there is no memory there",
      "correct the pointer or index; a scratch View has no memory if set_scratch_size asked for too little"}},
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

/// `label` and `space` are the View's.
HazardText describe(const HazardUses& hazard, const std::string& label, const std::string& space,
                    const UseLines& lines = {}, const UseLines& earlier_lines = {}, const HazardExample& example = {});

/// `kernel "pack"`, `host code` or the like.
std::string describe_user(const HazardUse& use);

/// "freed before it is read"
std::string describe(Waste waste);

}  // namespace kbudget::detail
