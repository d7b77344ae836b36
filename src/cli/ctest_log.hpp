#pragma once

#include <iosfwd>
#include <string>
#include <vector>

// A gate that runs as CTest's last test learns of the others from the log, since CTest tells them no other way.

namespace kbudget::detail {

/// The tests whose last attempt failed or could not start, by the text of a LastTest.log. The gate is none of them.
std::vector<std::string> failed_tests_in(std::istream& log);

/// How the tests failed that the CTest above this process has run so far, or "". `folder` is in its build tree.
std::string failure_of_running_ctest(const std::string& folder);

}  // namespace kbudget::detail
