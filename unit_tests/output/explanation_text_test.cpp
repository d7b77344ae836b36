#include "output/explanation_text.hpp"

#include "support/expectations.hpp"

using namespace kbudget;

TEST(ExplanationText, CountsTheLinesThatItLeavesOutAndKeepsOneThatMayBeNew) {
  const auto text_for = [](int lines, std::int64_t excess) {
    detail::Explanation explanation{{detail::RowList()}};
    explanation.lists[0].excess = excess;
    detail::ExplainedRow& row = explanation.lists[0].rows.emplace_back();
    for (int line = 1; line <= lines; ++line) row.lines.push_back({"a.cpp:" + std::to_string(line), "", 100 - line});
    return describe(explanation, detail::Query{detail::SelectorKind::fences});
  };
  EXPECT_HAS(text_for(6, 0), "94 at a.cpp:6\n");
  EXPECT_LACKS(text_for(6, 0), "more");
  EXPECT_HAS(text_for(30, 0), "... and 20 more lines");
  EXPECT_HAS(text_for(30, 70), "70 at a.cpp:30\n");
  EXPECT_HAS(text_for(30, 70), "... and 19 more lines");
}
