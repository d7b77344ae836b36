#include "tool/test_name.hpp"

#include <algorithm>
#include <fstream>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

namespace fs = std::filesystem;

using NamedFolders = std::vector<std::pair<fs::path, std::string>>;

// The build folder is first, since it often lies in the other.
NamedFolders project_folders(const fs::path& program) {
  const std::string key = "CMAKE_HOME_DIRECTORY:INTERNAL=";
  for (fs::path folder = program.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    std::ifstream cache(folder / "CMakeCache.txt");
    for (std::string line; std::getline(cache, line);) {
      if (starts_with(line, key)) return {{folder, "<build>"}, {line.substr(key.size()), "<source>"}};
    }
  }
  return {{program.parent_path(), "<build>"}};
}

fs::path without_links(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

std::string portable_path(const fs::path& given, const NamedFolders& folders) {
  // The file itself may be a link to another place, or not exist yet.
  const fs::path path = (without_links(given.parent_path()) / given.filename()).lexically_normal();
  for (const auto& [folder, name] : folders) {
    const std::string inside = path.lexically_relative(without_links(folder));
    if (inside == ".") return name;
    if (!inside.empty() && inside != ".." && !starts_with(inside, "../")) return (fs::path(name) / inside).string();
  }
  return ".../" + (path.has_filename() ? path : path.parent_path()).filename().string();
}

// A path starts a word, or follows the "=" of an option, or a one-letter option.
std::size_t start_of_path(const std::string& word) {
  if (starts_with(word, "/")) return 0;
  if (word.size() > 2 && word[0] == '-' && word[2] == '/') return 2;
  const std::size_t sign = word.find("=/");
  return sign == std::string::npos ? sign : sign + 1;
}

}  // namespace

TestName TestName::of(const std::vector<std::string>& words, const fs::path& program) {
  TestName name;
  name.of_program = name.before_cases = (words.empty() ? program : fs::path(words[0])).filename();
  NamedFolders folders;
  for (std::size_t i = 1; i < words.size(); ++i) {
    std::string word = words[i];
    name.runs_no_tests |= word == "--gtest_list_tests" || starts_with(word, "--gtest_internal_run_death_test");
    const bool is_for_gtest = starts_with(word, "--gtest_");
    if (is_for_gtest && !starts_with_any(word, {"--gtest_filter", "--gtest_repeat"})) continue;
    if (const std::size_t start = start_of_path(word); start != std::string::npos) {
      if (folders.empty()) folders = project_folders(program);
      word = word.substr(0, start) + portable_path(word.substr(start), folders);
    }
    if (word.empty() || contains(word, " ")) word.insert(0, "'").append("'");
    name.of_program += " " + word;
    if (!is_for_gtest) name.before_cases += " " + word;
  }
  return name;
}

TestName TestName::of_this_process() {
  std::ifstream line("/proc/self/cmdline", std::ios::binary);
  std::vector<std::string> words;
  for (std::string word; std::getline(line, word, '\0');) words.push_back(word);
  std::error_code ignored;
  return of(words, fs::read_symlink("/proc/self/exe", ignored));
}

}  // namespace kbudget::detail
