// The manual's snippets and outputs must come from the examples. A comment before a code block says from where:
//
//   <!-- from: PATH -->                its lines are lines of that file, in order
//   <!-- output: COMMAND -->           its lines are lines that the command prints, in order, but for times and
//   spacing;
//                                      the command exits with 0
//   <!-- output, exit 1: COMMAND -->   the same, with another exit code
//
// Of several commands joined by ";", the first that fails is the last to run. A line "..." is left out of the
// comparison. A drawing has <!-- picture -->. An `sh` block needs no comment and is not run, but the shell must parse
// it, and `--help` must list what it passes to kbudget.

#include <algorithm>
#include <cctype>
#include <regex>
#include <sstream>
#include <vector>

#include "shell.hpp"

namespace {

// Times, rates and the version of Kokkos are the figures that vary.
std::string squeezed(const std::string& line, bool without_varying_figures) {
  static const std::regex varying(R"([0-9.e+]+ +(ns|us|ms|s|a second)\b|[Kk]okkos[ =][0-9.]+)");
  std::string out = without_varying_figures ? std::regex_replace(line, varying, "#") : line;
  out.erase(std::remove_if(out.begin(), out.end(), [](unsigned char it) { return std::isspace(it) != 0; }), out.end());
  return out;
}

}  // namespace

class Docs : public Shell {
 protected:
  /// What is untrue in the code blocks of a page. Empty if nothing is.
  [[nodiscard]] std::string faults_in(const std::string& text) const {
    static const std::regex source_comment(R"(<!-- (from|output)(?:, exit ([0-9]+))?: (.*) -->)");
    std::istringstream page(text);
    std::string faults;
    std::string before;
    for (std::string line; std::getline(page, line); before = line) {
      if (line.rfind("```", 0) != 0) continue;
      const bool is_script = line == "```sh";
      std::string block;
      while (std::getline(page, line) && line != "```") block += line + "\n";
      if (is_script) faults += faults_in_script(block);
      if (std::smatch source; std::regex_match(before, source, source_comment)) {
        faults +=
            faults_in_quote(block, source[1] == "output", source[3], source[2].matched ? std::stoi(source[2]) : 0);
      } else if (!is_script && before != "<!-- picture -->") {
        faults += "a block after \"" + before + "\" has no source\n";
      }
    }
    return faults;
  }

 private:
  [[nodiscard]] std::string faults_in_quote(const std::string& block, bool is_output, const std::string& source,
                                            int exit_code) const {
    const Result original = sh((is_output ? "set -e; " : "cat $SOURCE/") + source);
    const std::string printed = source + ":\n" + original.all();
    if (original.code != exit_code) {
      return "exit code " + std::to_string(original.code) + ", not " + std::to_string(exit_code) + ", from " + printed;
    }
    const std::string all = squeezed(original.all(), is_output);
    std::istringstream lines(block);
    std::size_t place = 0;
    std::string line;
    while (place != std::string::npos && std::getline(lines, line)) {
      if (squeezed(line, false) != "...") place = all.find(squeezed(line, is_output), place);
    }
    return place == std::string::npos ? "\"" + line + "\" is not in " + printed : "";
  }

  [[nodiscard]] std::string faults_in_script(const std::string& script) const {
    static const std::regex continuation(R"(\\\n)");
    static const std::regex quoted_or_comment(R"('[^'\n]*'|(^|\s)#.*)");
    static const std::regex call(R"((?:^|[\s(])kbudget +([^\n;&|)]*))");
    const Result parsed = sh("sh -nc " + shell_word(script));
    if (parsed.code != 0) return "the shell cannot parse:\n" + script + parsed.all();
    const std::string code = std::regex_replace(std::regex_replace(script, continuation, " "), quoted_or_comment, " ");
    std::string faults;
    for (std::sregex_iterator it(code.begin(), code.end(), call), end; it != end; ++it) {
      faults += faults_in_arguments((*it)[1]);
    }
    return faults;
  }

  [[nodiscard]] std::string faults_in_arguments(const std::string& arguments) const {
    static const std::regex separator("[,\n]");
    const std::string subcommand = arguments[0] == '-' ? "" : arguments.substr(0, arguments.find(' '));
    const std::string command = subcommand.empty() ? "kbudget" : "kbudget " + subcommand;
    const std::string help = std::regex_replace(run(0, command + " --help"), separator, " ");
    if (!has(help, command + " [OPTIONS]")) return "there is no " + command + "\n";
    std::istringstream words(arguments);
    std::ostringstream faults;
    for (std::string word; words >> word && word != "--";) {
      const std::string option = word.substr(0, word.find('='));
      if (word[0] == '-' && !has(help, " " + option + " ")) faults << command << " has no " << option << '\n';
    }
    return faults.str();
  }
};

TEST_F(Docs, QuoteTheExamplesTruly) {
  const std::string source = run(0, "printf %s \"$SOURCE\"");
  std::vector<std::string> paths = {source + "/README.md"};
  for (const auto& page : std::filesystem::directory_iterator(source + "/docs")) {
    if (page.path().extension() == ".md") paths.push_back(page.path());
  }
  for (const std::string& path : paths) {
    const std::string faults = faults_in(contents(path));
    EXPECT_TRUE(faults.empty()) << path << ": " << faults;
  }
}

TEST_F(Docs, FailForAnotherOutputOrExitCode) {
  const std::string block = " -->\n```text\none\n...\ntwo\n```\n";
  EXPECT_EQ(faults_in("<!-- output: echo one; echo two" + block), "");
  EXPECT_EQ(faults_in("<!-- output, exit 3: echo one two; exit 3" + block), "");
  EXPECT_HAS(faults_in("<!-- output: echo two one" + block), "\"two\" is not in echo two one");
  EXPECT_HAS(faults_in("<!-- output: echo one two; exit 3" + block), "exit code 3, not 0");
  EXPECT_HAS(faults_in("<!-- output: false; echo one two" + block), "exit code 1, not 0");
  EXPECT_HAS(faults_in("<!-- output, exit 1: echo one two" + block), "exit code 0, not 1");
  EXPECT_HAS(faults_in("<!-- from: no_such_file" + block), "exit code 1, not 0");
  EXPECT_HAS(faults_in("<!-- outptu: echo one two" + block), "has no source");
}

TEST_F(Docs, FailForAScriptThatCannotWork) {
  const auto faults_of = [&](const std::string& script) { return faults_in("```sh\n" + script + "\n```\n"); };
  EXPECT_EQ(faults_of("kbudget run -o out --top=3 --trap 'a -b' -- app --its-own  # kbudget counts"), "");
  EXPECT_HAS(faults_of("cmake $(kbudget --cmake-args"), "the shell cannot parse");
  EXPECT_EQ(faults_of("make && kbudget verify b"), "there is no kbudget verify\n");
  EXPECT_EQ(faults_of("cmake \"$(kbudget --cmake)\""), "kbudget has no --cmake\n");
  EXPECT_EQ(faults_of("true\nkbudget show out \\\n  --update"), "kbudget show has no --update\n");
}
