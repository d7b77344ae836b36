#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include "budget_file/budget_document.hpp"
#include "support/fake.hpp"
#include "support/folder.hpp"
#include "support/records.hpp"

/// Compares with a file of `unit_tests/output/approved`, which `KBUDGET_APPROVE=1` rewrites first.
inline void expect_approved(const std::string& name, const std::string& text) {
  const std::string path = KBUDGET_APPROVED_FOLDER "/" + name;
  if (std::getenv("KBUDGET_APPROVE") != nullptr) std::ofstream(path, std::ios::binary) << text;
  EXPECT_EQ(text, contents(path));
}

/// Three ranks, of which the last has `strays` steps with a stray transfer.
inline fake::Job example_job(int strays) {
  return {3, [=](int rank) {
            fake::allocate("field", 8192, "address", "Cuda");
            for (int step = 0; step < 4; ++step) {
              fake::in_region("step", [&] {
                fake::kernel("pack <|>", fake::cuda + 1);
                if (rank == 2 && step < strays) fake::copy("mirror", "field", 8192, "Host", "Cuda");
                fake::mpi_call("MPI_Send");
                fake::fence("wait", fake::cuda);
              });
            }
          }};
}

/// A result with a rule of each status.
inline kbudget::detail::CheckResult example_result() {
  const fake::Job job = example_job(1);
  const auto document = kbudget::detail::BudgetDocument::parse(R"(kbudget 2
kernels() == 4
copies().per("step") == 0
mpi::sum(copies().bytes()) <= 1 KiB
mpi_calls().unfenced() == 0
fences().in("stop") == 0
)",
                                                               "cg.budget");
  std::vector<kbudget::detail::Rule> rules = document.rules(kbudget::detail::Configuration::of(job, {}));
  kbudget::detail::CheckResult result = judge(job, rules);
  result.rules.push_back({rules[0], kbudget::detail::RuleResult::Status::unanswerable});
  result.rules.back().problems = {{"a reason", {1, 2}}};
  result.notes.push_back({kbudget::detail::Note::Topic::open_regions, {"outer", "inner"}, {0, 0}});
  return result;
}

/// A suite with a test that holds, one that changed, one that is missing and one that is new.
inline kbudget::detail::CheckResults example_suite() {
  const std::string text =
      fake::recorded("", fake::suite_of({{"a <|>", example_job(0)}, {"b", example_job(0)}, {"c", example_job(0)}}));
  return fake::checked(text, fake::suite_of({{"a <|>", example_job(2)}, {"b", example_job(0)}, {"d", example_job(0)}}));
}
