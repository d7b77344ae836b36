#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/call_stack.hpp"
#include "core/event.hpp"
#include "core/number_set.hpp"
#include "kbudget/timing.hpp"

namespace kbudget::detail {

/// What a selector adds up.
enum class Measure : std::uint8_t { count, bytes };
constexpr std::array<Measure, 2> both_measures = {Measure::count, Measure::bytes};

/// One value for each measure.
template <class Value>
struct ByMeasure {
  Value count{};
  Value bytes{};

  Value& operator[](Measure measure) { return measure == Measure::count ? count : bytes; }
  const Value& operator[](Measure measure) const { return measure == Measure::count ? count : bytes; }
};

/// A captured stack, and how many captures gave it.
struct Site {
  std::shared_ptr<const CallStack> stack;
  std::int64_t hits = 0;
};

/// What is known of all the events of one row.
struct Totals : ByMeasure<std::int64_t> {
  std::int64_t time_ns = 0;
  std::int64_t longest_ns = 0;
  std::vector<std::int64_t> meters;  ///< Of a region, inclusive; named by `Run::meters`.
  std::vector<Site> sites;

  void add(const Totals& other);
  void subtract(const Totals& other);
};

struct Row {
  Event event;
  Totals totals;
};

/// A row's share of something.
struct Cell {
  RowIndex row;
  std::int64_t value;
};

/// Visits that did the same.
struct VisitGroup {
  static constexpr std::size_t max_listed_ranges = 16;

  std::int64_t times = 0;
  NumberSet listed;  ///< The first few of them, numbered from 1.
  std::int64_t last = 0;
  std::vector<Cell> cells;  ///< What one of them did. A row may appear more than once.
};

/// The visits of all regions of one name, or the stretches that end with a mark of that name.
struct Visits {
  std::int64_t count = 0;
  bool of_region = false;
  bool of_mark = false;
  bool on_several_threads = false;
  ByMeasure<bool> too_varied;
  ByMeasure<std::vector<VisitGroup>> groups;

  /// Adds visits that follow these.
  void append(const Visits& later);
};

/// What is known of a measurement besides its rows.
struct Run {
  bool measured = false;
  bool is_difference = false;
  bool mpi_calls_observed = false;
  std::set<std::string> faults;  ///< Why no number can be trusted.
  std::string backend;           ///< Of the default execution space.
  std::string kokkos_version;
  std::map<std::string, std::int64_t> threads;  ///< By backend, where known.
  Timing timing = Timing::off;
  std::int64_t elapsed_ns = 0;
  std::vector<std::string> meters;
  std::vector<std::string> open_regions;
  std::set<std::string> interrupted_regions;  ///< Open at a `stop()` after which counting went on.

  /// Throws `Error` if nothing was measured or there is a fault.
  void require_trust() const;
};

/// The data behind `Counts`: one row for each distinct event. A region's row comes before the rows inside it.
class Table {
 public:
  static constexpr std::size_t max_entry_order = 100'000;

  /// The row of `event`, new if need be.
  RowIndex find_or_add(Event event);
  void reserve(std::size_t rows);

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] const Event& event(RowIndex row) const { return rows_[row].event; }
  Totals& totals(RowIndex row) { return rows_[row].totals; }

  /// The labels of `region` and the regions around it, outermost first.
  [[nodiscard]] std::vector<std::string> path(RowIndex region) const;
  /// "solve/cg::step", printable.
  [[nodiscard]] std::string describe_path(RowIndex region) const;

  /// Adds rows and run alone, and returns where each of the other's rows went.
  std::vector<RowIndex> add_rows(const Table& other);
  void add(const Table& other);
  void subtract(const Table& other);

  Run run;
  std::unordered_map<std::string, Visits> visits;
  std::vector<RowIndex> entry_order;  ///< The first regions entered.

 private:
  std::vector<RowIndex> adopt_events(const Table& other);

  std::vector<Row> rows_;
  std::unordered_multimap<std::size_t, RowIndex> rows_by_hash_;
};

}  // namespace kbudget::detail
