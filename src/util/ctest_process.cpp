#include "util/ctest_process.hpp"

#include <fstream>
#include <sstream>
#include <vector>

#include "util/hash.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

// Empty if the process is gone or is someone else's.
std::string process_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

// By its number in proc(5). The second is a name in parentheses, which may hold anything.
std::string status_field(const fs::path& process, std::size_t number) {
  const std::string status = process_file(process / "stat");
  const std::vector<std::string> from_third = split(status.substr(status.rfind(')') + 1), ' ');
  return number - 3 < from_third.size() ? from_third[number - 3] : "";
}

std::string start_and_number(const fs::path& process) {
  constexpr std::size_t start_time = 22;
  return status_field(process, start_time) + "-" + process.filename().string();
}

}  // namespace

std::optional<CTestProcess> CTestProcess::find() {
  constexpr std::size_t parent_number = 4;
  std::error_code ignored;
  for (fs::path process = fs::canonical("/proc/self", ignored);;) {
    const std::string parent = status_field(process, parent_number);
    if (parent.empty()) return std::nullopt;
    const fs::path above = fs::path("/proc") / parent;
    if (starts_with_any(process_file(above / "comm"), {"ctest\n", "ctest3\n"})) return CTestProcess{above, process};
    process = above;
  }
}

std::string CTestProcess::test_fingerprint() const {
  std::error_code ignored;
  return std::to_string(hash_text(process_file(test / "cmdline") + fs::read_symlink(test / "cwd", ignored).string() +
                                  process_file(test / "environ")));
}

std::string CTestProcess::attempt() const { return start_and_number(ctest) + "/" + start_and_number(test); }

}  // namespace kbudget::detail
