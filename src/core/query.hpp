#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/pattern.hpp"
#include "core/table.hpp"

// The vocabulary of selectors, shared by the C++ interface and the parser.

namespace kbudget::detail {

enum class Subject : std::uint8_t {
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
};

enum class Reduction : std::uint8_t { none, sum, max, spread };

enum class Test : std::uint8_t {
  same_space,
  cross_space,
  global,
  instance,
  user,
  implied,
  needless,
  unfenced,
  from,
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

/// These are in the order of the enumerators.
const std::vector<std::string>& subject_names();
const std::vector<std::string>& reduction_names();
const std::vector<std::string>& filter_names();

struct Query;

struct Filter {
  Test test = Test::named;
  std::vector<std::string> texts{};
  std::optional<std::int64_t> number{};
  std::shared_ptr<const Query> excluded{};
  std::shared_ptr<const Pattern> pattern{};  ///< This and the rest are worked out by `Query::with`.
  std::uint32_t backend = 0;
  std::string stable_text{};  ///< Of the first text.
};

/// The data behind a `Selector`.
struct Query {
  /// Counting those inside `.except()`.
  static constexpr std::size_t max_filters = 60;

  Subject subject = Subject::copies;
  Reduction reduction = Reduction::none;
  std::vector<Filter> filters{};

  /// Both throw `Error` if the result would make no sense.
  [[nodiscard]] Query with(Filter filter) const;
  [[nodiscard]] Query reduced(Reduction how) const;

  [[nodiscard]] const Filter* find(Test test) const;
  [[nodiscard]] bool has(Test test) const { return find(test) != nullptr; }
  [[nodiscard]] Measure measure() const;
  /// The filters, each followed by those inside it.
  [[nodiscard]] std::vector<const Filter*> all_filters() const;

  [[nodiscard]] std::string text() const;
  /// Equal for queries that differ only in the order of their filters.
  [[nodiscard]] std::string key() const;
};

}  // namespace kbudget::detail
