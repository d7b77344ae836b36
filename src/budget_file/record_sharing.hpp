#pragma once

#include <map>
#include <string>
#include <vector>

#include "budget_file/record.hpp"

namespace kbudget::detail {

/// The rows of one configuration: for each amount of a row, the ranks that have it, and where it came from on each
/// process' first such rank.
struct ConfigurationRows {
  struct Holders {
    NumberSet ranks;
    std::map<std::int64_t, std::vector<CallCount>> calls_by_rank;

    static constexpr auto fields() {
      return std::tuple(Field{"ranks", &Holders::ranks}, Field{"calls_by_rank", &Holders::calls_by_rank});
    }
  };

  RecordedConfiguration recorded;
  std::map<RowKey, std::map<Amount, Holders>> rows{};
};

/// Takes a record apart.
std::vector<ConfigurationRows> rows_by_configuration(const TestRecord& record);

/// Puts one together, with each row once for all ranks and configurations in which it is the same. Where they came from
/// is taken from the first of these configurations.
TestRecord shared_record(const std::vector<ConfigurationRows>& configurations);

}  // namespace kbudget::detail
