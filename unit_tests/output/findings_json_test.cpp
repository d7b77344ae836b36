#include "output/findings_json.hpp"

#include "support/approved.hpp"
#include "support/findings.hpp"

TEST(FindingsJson, IsAsApproved) {
  const fake::Examined example = fake::examined_example();
  fake::Json all;
  for (const fake::Finding& finding : example.findings)
    all["findings"].push_back(finding_to_json(finding, example.index));
  expect_approved("findings.json", fake::lay_out(all));
}
