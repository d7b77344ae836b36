#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "budget_file/configuration.hpp"
#include "compare/line_finder.hpp"

// The part of a budget file that `--update` writes.

namespace kbudget::detail {

struct RecordedConfiguration {
  Configuration configuration;
  unsigned observed = 0;  ///< See `observed_in`.
};

/// Rows that are the same on all ranks of the recorded configurations that meet the conditions.
struct RecordSection {
  std::vector<Condition> conditions;
  std::map<RowKey, RecordedRow> rows{};
};

struct TestRecord {
  std::string origin;  ///< "cg.budget:7".
  std::vector<RecordedConfiguration> configurations;
  std::vector<RecordSection> sections;

  /// Null if this very configuration is not recorded.
  [[nodiscard]] const RecordedConfiguration* find(const Configuration& run) const {
    for (const RecordedConfiguration& recorded : configurations) {
      if (recorded.configuration.is_same_as(run)) return &recorded;
    }
    return nullptr;
  }
};

struct RecordOptions {
  std::string per;
  bool ceilings = false;
  bool mpi_calls = false;
  std::int64_t slack_percent = 10;
};

struct Record {
  RecordOptions options;
  std::map<std::string, TestRecord> tests;  ///< The record of a lone program has no name.

  /// A test with no record of its own takes that of a lone program. Null if there is neither.
  [[nodiscard]] const TestRecord* find(const std::string& test) const {
    auto found = tests.find(test);
    if (found == tests.end()) found = tests.find("");
    return found == tests.end() ? nullptr : &found->second;
  }
  [[nodiscard]] bool has_named_tests() const { return !tests.empty() && !tests.rbegin()->first.empty(); }
};

}  // namespace kbudget::detail
