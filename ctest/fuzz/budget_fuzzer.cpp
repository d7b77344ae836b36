// Any text is refused with an Error, or has rules that print, read back, and survive an update.

#include <cstdlib>

#include "budget_file/budget_document.hpp"
#include "budget_file/budget_update.hpp"
#include "kbudget/error.hpp"
#include "support/fake.hpp"

using namespace kbudget::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fake::Job job(2, [](int rank) {
    fake::in_region("step", [&] { fake::copy(), fake::kernel(), fake::times(rank, [] { fake::fence(); }); });
  });
  const std::string text(data, data + size);
  const TestRun run{job, {{"case", "fixture"}}};
  std::vector<Rule> rules;
  std::string updated;
  try {
    const BudgetDocument document = BudgetDocument::parse(text, "fuzz");
    rules = document.rules_in_force(Configuration::of(job, run.tags), true);
    describe(check_against(document, run));
    BudgetUpdate update(document, document.record.options);
    update.record(run);
    updated = update.text();
  } catch (const kbudget::Error&) {
    return 0;
  }
  for (const Rule& rule : rules) {
    if (BudgetDocument::parse("kbudget 2\n" + rule.text(), "printed").sections[0].rules[0].rule.text() != rule.text()) {
      std::abort();
    }
  }
  BudgetDocument::parse(updated, "updated");
  return 0;
}
