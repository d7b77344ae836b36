#include "cli/result_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <utility>
#include <vector>

#include "budget_file/budget_document.hpp"
#include "kbudget/error.hpp"
#include "output/check_json.hpp"
#include "output/check_junit.hpp"
#include "output/check_markdown.hpp"
#include "output/check_text.hpp"
#include "util/environment.hpp"
#include "util/files.hpp"

namespace kbudget::detail {
namespace {

std::string coloured(const std::string& text, bool good) {
  if (isatty(STDOUT_FILENO) == 0 || !environment("NO_COLOR").empty() || environment("TERM") == "dumb") return text;
  return (good ? "\033[32m" : "\033[31m") + text + "\033[0m";
}

using Writer = std::function<std::string(const CheckResults&, const std::string&)>;

std::vector<std::pair<std::string, Writer>> requested(const ResultFiles& files, const CountsOfResult& counts_of = {}) {
  std::vector<std::pair<std::string, Writer>> all = {
      {files.junit, to_junit},
      {files.markdown, to_markdown},
      {files.json, [](const CheckResults& results, const std::string& name) { return to_json(results, name); }},
      {files.page.path, [&files, counts_of](const CheckResults& results, const std::string& name) {
         return files.page.html(results, name, counts_of);
       }}};
  all.erase(std::remove_if(all.begin(), all.end(), [](const auto& it) { return it.first.empty(); }), all.end());
  return all;
}

}  // namespace

bool is_report(const std::string& path) {
  std::string start(40, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return contains(start, "\"kbudget-report\"");
}

bool is_budget_file(const std::string& path) try {
  BudgetDocument::parse(read_budget_text(path), path);
  return true;
} catch (const Error&) {
  return false;
}

void ResultFiles::claim(const std::string& budget_path) const {
  std::vector<std::string> taken;
  for (const auto& [path, writer] : requested(*this)) {
    require_writable(path);
    if (is_stream(path)) continue;
    if ((!budget_path.empty() && is_same_file(path, budget_path)) || is_budget_file(path)) {
      throw Error(printable(path) + " is a budget file, and the result would replace it; name another file");
    }
    if (is_report(path))
      throw Error(printable(path) + " is a report, and the result would replace it; name another file");
    const auto is_this = [&, &mine = path](const std::string& other) { return is_same_file(mine, other); };
    if (std::any_of(taken.begin(), taken.end(), is_this)) throw Error(printable(path) + " is named for two results");
    taken.push_back(path);
  }
  const CheckResult unfinished{1, {{"kbudget check did not finish; see its output", {}}}};
  for (const auto& [path, writer] : requested(*this)) {
    if (!is_stream(path)) write_file(path, writer({unfinished}, budget_path));
  }
}

void ResultFiles::write(const CheckResults& results, const std::string& budget_name,
                        const CountsOfResult& counts_of) const {
  for (const auto& [path, writer] : requested(*this, counts_of)) write_file(path, writer(results, budget_name));
}

void print_result(const CheckResults& results, const std::string& budget_name) {
  (results.size() > 1 || results[0].faults.empty() ? std::cout : std::cerr) << describe(results);
  std::cout << coloured(printable(budget_name) + ": " + headline(results), all_hold(results)) << '\n' << std::flush;
  if (!std::cout) throw Error("cannot write to standard output");
}

}  // namespace kbudget::detail
