#pragma once

#include <string>

namespace kbudget::detail {

/// Takes the file for GoogleTest's `--gtest_output=OUTPUT`, and returns the flag's value that names this very file.
///
/// In a folder it takes a name that no other job has. Until GoogleTest writes it, the file reports a failure, so that
/// a job that is ended early leaves neither a pass nor the result of an older one. Throws `Error` if it cannot write.
std::string claim_result_file(const std::string& output, const std::string& program);

}  // namespace kbudget::detail
