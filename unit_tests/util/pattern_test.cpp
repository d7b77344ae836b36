#include "util/pattern.hpp"

#include <random>
#include <regex>

#include "support/expectations.hpp"

using kbudget::detail::Pattern;

TEST(Pattern, AgreesWithTheStandardLibrary) {
  const std::vector<std::string> atoms = {"a", "b", ".", "[ab]", "[^a]", "(a|bc)", "\\d", "\\w", "(?:ab)", "[a-c1]"};
  const std::vector<std::string> repeats = {"", "", "*", "+", "?", "{2}", "{1,2}", "{2,}", "*?"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string source = random() % 3 == 0 ? "^" : "";
    for (auto parts = 1 + (random() % 3); parts > 0; --parts) {
      source += atoms[random() % atoms.size()] + repeats[random() % repeats.size()];
    }
    source += std::vector<std::string>{"", "", "$", "|c", "\\b"}[random() % 5];
    const std::regex expected(source);
    const Pattern pattern(source);
    for (int sample = 0; sample < 20; ++sample) {
      std::string text(random() % 7, ' ');
      for (char& character : text) character = "abc1 "[random() % 5];
      EXPECT_EQ(pattern.found_in(text), std::regex_search(text, expected)) << source << " on " << text;
    }
  }
}

TEST(Pattern, NeitherHangsNorOverflows) {
  const std::string label(100'000, 'a');
  EXPECT_FALSE(Pattern("(a+)+b").found_in(label));
  EXPECT_TRUE(Pattern("^(a|a)*$").found_in(label));
  EXPECT_FALSE(Pattern("((a*)*)*b").found_in(label));
}

TEST(Pattern, RefusesBadSyntaxAndHugePatterns) {
  for (const std::string& source :
       std::vector<std::string>{"(", "[a", "*", "a{2,1}", "\\1", "(?=a)", "a\\", "(a{999}){999}",
                                std::string(1001, 'a'), std::string(40, '(') + std::string(40, ')')}) {
    EXPECT_THROW(Pattern{source}, kbudget::Error) << source;
  }
}
