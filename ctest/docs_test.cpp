// The manual's snippets and outputs must come from the examples. A comment before a code block says from where:
//
//   <!-- from: PATH -->         its lines are lines of that file, in order
//   <!-- output: COMMAND -->    its lines are lines that the command prints, in order, but for times and spacing
//
// A line "..." is left out of the comparison. Shell commands need no comment; a drawing has <!-- picture -->.

#include <algorithm>
#include <cctype>
#include <regex>
#include <sstream>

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
  void check_page(const std::string& path) const {
    std::istringstream page(contents(path));
    std::string before;
    for (std::string line; std::getline(page, line); before = line) {
      if (line.rfind("```", 0) != 0) continue;
      const bool is_output = before.rfind("<!-- output: ", 0) == 0;
      const bool is_quoted = is_output || before.rfind("<!-- from: ", 0) == 0;
      EXPECT_TRUE(is_quoted || line == "```sh" || before == "<!-- picture -->")
          << path << ": a block after \"" << before << "\" has no source";
      const std::string source =
          is_quoted ? before.substr(before.find(':') + 2, before.size() - before.find(':') - 6) : "";
      const std::string original = is_quoted ? sh((is_output ? "" : "cat $SOURCE/") + source).all() : "";
      const std::string all = squeezed(original, is_output);
      std::size_t place = 0;
      while (std::getline(page, line) && line != "```") {
        if (!is_quoted || squeezed(line, false) == "...") continue;
        place = all.find(squeezed(line, is_output), place);
        ASSERT_NE(place, std::string::npos) << path << ": \"" << line << "\" is not in " << source << ":\n" << original;
      }
    }
  }
};

TEST_F(Docs, QuoteTheExamplesTruly) {
  const std::string source = run(0, "printf %s \"$SOURCE\"");
  check_page(source + "/README.md");
  for (const auto& page : std::filesystem::directory_iterator(source + "/docs")) {
    if (page.path().extension() == ".md") check_page(page.path());
  }
}
