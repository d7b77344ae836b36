#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include "util/fields.hpp"
#include "util/traits_table.hpp"

namespace kbudget::detail {

enum class HazardKind : std::uint8_t { none, wrong_side, race, stale };

/// What uses memory on the simulated GPU.
enum class UseKind : std::uint8_t { none, host_code, kernel, copy, fill, mpi_call, free };

/// Why a copy, fill or initialization was not needed.
enum class Waste : std::uint8_t { none, overwritten, freed, repeated };

// Their names in JSON.
inline constexpr auto hazard_kinds = traits_table<Named<HazardKind>>({{HazardKind::none, "none"},
                                                                      {HazardKind::wrong_side, "wrong_side"},
                                                                      {HazardKind::race, "race"},
                                                                      {HazardKind::stale, "stale"}});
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

/// The parts of the message for a hazard.
struct HazardText {
  std::string subject;  ///< `race on "halo"`
  std::string use;      ///< `MPI_Send reads it at comm.cpp:402`
  std::string cause;    ///< `while kernel "pack" from comm.cpp:396 may still write it`
  std::string fix;      ///< `fence that instance between them`
};

/// `label` and `space` are the View's. The lines are printable, and may be empty.
HazardText describe(const HazardUses& hazard, const std::string& label, const std::string& space,
                    const std::string& line = "", const std::string& earlier_line = "");

/// "freed before it is read"
std::string describe(Waste waste);

}  // namespace kbudget::detail
