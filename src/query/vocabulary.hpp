#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/event.hpp"
#include "model/kokkos_names.hpp"
#include "util/traits_table.hpp"

// The words that selectors are made of. The C++ interface, the parser, the printer and the matcher follow these tables.

namespace kbudget::detail {

using EventPredicate = bool (*)(const Event&);

enum class SelectorKind : std::uint8_t {
  copies,
  fills,
  fences,
  kernels,
  allocations,
  regions,
  marks,
  mirror_transfers,
  mpi_calls,
  peak_bytes,
  initializations,
  hazards,
};

/// One bit for each value of an enumeration.
template <class... Enumerators>
constexpr unsigned set_of(Enumerators... enumerators) {
  return (0U | ... | (1U << static_cast<unsigned>(enumerators)));
}

struct SelectorTraits {
  SelectorKind key{};
  std::string_view name{};
  unsigned event_kinds = 0;         ///< The kinds of rows that it counts.
  EventPredicate narrow = nullptr;  ///< If set, only those of them for which this holds.

  [[nodiscard]] constexpr bool has_kind(Kind kind) const { return (event_kinds & set_of(kind)) != 0; }
};

inline constexpr auto selectors = traits_table<SelectorTraits>({
    {SelectorKind::copies, "copies", set_of(Kind::copy)},
    {SelectorKind::fills, "fills", set_of(Kind::fill)},
    {SelectorKind::fences, "fences", set_of(Kind::fence)},
    {SelectorKind::kernels, "kernels", set_of(Kind::kernel)},
    {SelectorKind::allocations, "allocations", set_of(Kind::allocation)},
    {SelectorKind::regions, "regions", set_of(Kind::region)},
    {SelectorKind::marks, "marks", set_of(Kind::mark)},
    {SelectorKind::mirror_transfers, "mirror_transfers", set_of(Kind::copy, Kind::fence), is_mirror_transfer},
    {SelectorKind::mpi_calls, "mpi_calls", set_of(Kind::mpi_call)},
    {SelectorKind::peak_bytes, "peak_bytes", set_of(Kind::held_at_peak, Kind::held_at_space_peak)},
    {SelectorKind::initializations, "initializations", set_of(Kind::initialization)},
    {SelectorKind::hazards, "hazards", set_of(Kind::hazard)},
});

enum class Reduction : std::uint8_t { none, sum, max, spread };

inline constexpr auto reductions = traits_table<Named<Reduction>>(
    {{Reduction::none, ""}, {Reduction::sum, "sum"}, {Reduction::max, "max"}, {Reduction::spread, "spread"}});

// NOLINTNEXTLINE(readability-enum-initial-value)
enum class FilterKind : std::uint8_t {
  same_space,
  cross_space,
  to_device,
  to_host,
  to_scalar,
  global,
  instance,
  user,
  implied,
  needless,
  unfenced,
  wasted,
  within_kernel,
  first_hazard,  ///< One for each kind of hazard: see `enumerator_for`.
  from = first_hazard + hazard_kind_count,
  to,
  on,
  named,
  containing,
  like,
  views,
  matching,
  in,
  at,
  except,
  bytes,
  per,
  skip,
};

enum class Takes : std::uint8_t { nothing, text, two_texts, any_texts, text_and_number, number, selector };

/// What a filter looks at.
enum class Aspect : std::uint8_t {
  property,  ///< Something that an event is or is not, with no argument.
  space,
  backend,
  label,
  region,
  other_selector,
  summing,  ///< It keeps every event, and says how they are added up. A selector has each of these once.
};

struct FilterTraits {
  FilterKind key{};
  std::string_view name{};  ///< Empty for one that only kbudget itself uses.
  unsigned selectors = 0;   ///< Those that it applies to.
  Aspect aspect = Aspect::property;
  Takes takes = Takes::nothing;
  EventPredicate keeps = nullptr;        ///< For a property.
  std::optional<FilterKind> opposite{};  ///< For a property; the first of a pair names the second.
  bool masks_labels = false;             ///< Whether it compares stable labels.
  HazardKind hazard = HazardKind::none;  ///< For a property that keeps one kind of hazard, in place of `keeps`.
};

constexpr FilterTraits property(FilterKind key, std::string_view name, unsigned applies_to, EventPredicate keeps,
                                std::optional<FilterKind> opposite = {}) {
  return {key, name, applies_to, Aspect::property, Takes::nothing, keeps, opposite};
}

constexpr FilterTraits masking(FilterTraits traits) {
  traits.masks_labels = true;
  return traits;
}

constexpr FilterTraits filter_of_hazard(const HazardTraits& hazard) {
  FilterTraits traits{enumerator_for<FilterKind>(hazard.key), hazard.filter, set_of(SelectorKind::hazards)};
  traits.hazard = hazard.key;
  return traits;
}

inline constexpr auto filter_kinds = [] {
  using F = FilterKind;
  using S = SelectorKind;
  constexpr unsigned launches = set_of(S::fences, S::kernels);
  constexpr unsigned sized = set_of(S::copies, S::fills, S::allocations, S::initializations);
  constexpr unsigned events = ~set_of(S::peak_bytes);
  // clang-format off
  return traits_table<FilterTraits>(map_hazard_kinds(filter_of_hazard), {
      property(F::same_space, "same_space", set_of(S::copies), [](const Event& it) { return !it.crosses_spaces(); }, F::cross_space),
      property(F::cross_space, "cross_space", set_of(S::copies), [](const Event& it) { return it.crosses_spaces(); }),
      property(F::to_device, "", set_of(S::copies), [](const Event& it) { return moves_to_device(it); }),
      property(F::to_host, "", set_of(S::copies), [](const Event& it) { return moves_to_host(it); }),
      property(F::to_scalar, "to_scalar", set_of(S::copies), reads_into_scalar),
      property(F::global, "global", set_of(S::fences), [](const Event& it) { return it.is_global_fence(); }, F::instance),
      property(F::instance, "instance", set_of(S::fences), [](const Event& it) { return !it.is_global_fence(); }),
      property(F::user, "user", launches | set_of(S::allocations, S::initializations), [](const Event& it) { return !is_implied(it); }, F::implied),
      property(F::implied, "implied", launches | set_of(S::allocations, S::initializations), is_implied),
      property(F::needless, "needless", set_of(S::fences), [](const Event& it) { return it.needless_or_unfenced; }),
      property(F::unfenced, "unfenced", set_of(S::mpi_calls), [](const Event& it) { return it.needless_or_unfenced; }),
      property(F::wasted, "wasted", set_of(S::copies, S::fills, S::initializations), [](const Event& it) { return it.waste != Waste::none; }),
      property(F::within_kernel, "within_kernel", set_of(S::hazards), [](const Event& it) { return it.hazard && hazard_forms[it.hazard->form].is_within_kernel; }),
      {F::from, "from", set_of(S::copies), Aspect::space, Takes::text},
      {F::to, "to", sized | set_of(S::peak_bytes), Aspect::space, Takes::text},
      {F::on, "on", launches, Aspect::backend, Takes::text_and_number},
      {F::named, "named", events, Aspect::label, Takes::text},
      {F::containing, "containing", events, Aspect::label, Takes::text},
      {F::matching, "matching", events, Aspect::label, Takes::text},
      masking({F::like, "like", events, Aspect::label, Takes::text}),
      masking({F::views, "views", set_of(S::copies, S::mirror_transfers), Aspect::label, Takes::two_texts}),
      {F::in, "in", events, Aspect::region, Takes::text},
      masking({F::at, "at", events, Aspect::region, Takes::any_texts}),
      {F::except, "except", events, Aspect::other_selector, Takes::selector},
      {F::bytes, "bytes", sized | set_of(S::mirror_transfers, S::mpi_calls), Aspect::summing},
      {F::per, "per", events, Aspect::summing, Takes::text},
      {F::skip, "skip", events, Aspect::summing, Takes::number},
  });
  // clang-format on
}();

}  // namespace kbudget::detail
