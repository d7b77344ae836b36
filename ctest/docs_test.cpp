// The manual's snippets and outputs must come from the examples. A comment before a code block says from where:
//
//   <!-- from: PATH -->         its lines are lines of that file, in order
//   <!-- output: COMMAND -->    its lines are lines that the command prints, in order, but for digits and spacing
//
// A line "..." is left out of the comparison. Only shell commands need no such comment.

#include <cctype>
#include <sstream>

#include "shell.hpp"

namespace {

std::string squeezed(const std::string& line, bool without_figures) {
  std::string out;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    const bool is_unit = word == "ns" || word == "us" || word == "ms" || word == "s";
    for (const char character : word) {
      if (!without_figures ||
          (std::isdigit(static_cast<unsigned char>(character)) == 0 && character != '.' && !is_unit))
        out += character;
    }
  }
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
      EXPECT_TRUE(is_quoted || line == "```sh") << path << ": a block after \"" << before << "\" has no source";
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
  for (const auto& page : std::filesystem::directory_iterator(source + "/docs")) check_page(page.path());
}
