#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/check_result.hpp"

// The result of a check as plain text. All of it is printable.

namespace kbudget::detail {

/// `test "solver" on 2 ranks`, since one name may run on several numbers of them.
std::string describe_test(const std::string& name, std::int64_t ranks);

/// "counted 11 on rank 2 (ranks 0-1, 3 hold)". `ranks` is how many the check had.
std::string describe_finding(const RuleResult& result, std::int64_t ranks);
/// The rule, the finding and the rows behind it, each line ended.
std::string describe(const RuleResult& result, std::int64_t ranks);
/// The faults, every rule that does not hold, and the notes, each line ended.
std::string describe(const CheckResult& result);
/// One line for each, with no end.
std::vector<std::string> describe_notes(const CheckResult& result);
/// "2 of 31 budgets missed".
std::string headline(const CheckResult& result);
/// Why a record does not hold, with no end: "2 changes".
std::string describe_finding(const RecordResult& record, std::int64_t ranks);
/// That and the changes, each line ended.
std::string describe(const RecordResult& record, std::int64_t ranks);

using TestsByNote = std::map<std::string, std::vector<std::string>>;
/// Each note once, under the first test that has it. A whole program's name is "". Each line ended.
std::string describe_shared_notes(const TestsByNote& tests_by_note);

/// Each test that has something to say, under its name. Notes that several share stand once.
std::string describe(const CheckResults& results);
/// For a suite, "2 of 31 tests failed".
std::string headline(const CheckResults& results);

}  // namespace kbudget::detail
