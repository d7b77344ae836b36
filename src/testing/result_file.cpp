#include "testing/result_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "util/files.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

constexpr const char* unfinished_xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="1" name="AllTests"><testsuite name="kbudget" tests="1" failures="1">
<testcase classname="kbudget" name="JobFinished"><failure message="the job ended early; see its output"/></testcase>
</testsuite></testsuites>
)";

constexpr const char* unfinished_json = R"({"tests": 1, "failures": 1, "name": "AllTests", "testsuites": []}
)";

std::string unclaimed_name(const std::string& stem, const std::string& extension) {
  for (int number = 0;; ++number) {
    std::string path = stem;
    if (number > 0) path += "_" + std::to_string(number);
    path += extension;
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EEXIST) continue;
    if (descriptor >= 0) close(descriptor);
    return path;
  }
}

}  // namespace

std::string claim_result_file(const std::string& output, const std::string& program) {
  const std::size_t colon = output.find(':');
  const std::string format = output.substr(0, colon);
  if (format != "xml" && format != "json") return output;
  std::string path = colon == std::string::npos ? "test_detail." + format : output.substr(colon + 1);
  if (contains(path, "/")) make_folder(path.substr(0, path.rfind('/') + 1));
  if (path.empty() || ends_with(path, "/")) {
    path = unclaimed_name(path + std::filesystem::path(program).filename().string(), "." + format);
  }
  write_file(path, format == "xml" ? unfinished_xml : unfinished_json);
  return format + ":" + path;
}

}  // namespace kbudget::detail
