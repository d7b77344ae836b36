// Any text is refused with an Error, or has rules that print, read back, and survive an update.

#include <cstdlib>

#include "kbudget/error.hpp"
#include "report/budget_document.hpp"
#include "report/budget_update.hpp"
#include "support/fake.hpp"

using namespace kbudget::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fake::Job job(2, [](int rank) {
    fake::in_region("step", [&] { fake::copy(), fake::kernel(), fake::times(rank, [] { fake::fence(); }); });
  });
  const std::string text(data, data + size);
  std::vector<Rule> rules;
  try {
    rules = BudgetDocument::parse(text, "fuzz").rules(Configuration::of(job, {{"case", "fixture"}}));
  } catch (const kbudget::Error&) {
    return 0;
  }
  for (const Rule& rule : rules) {
    if (BudgetDocument::parse("kbudget 1\n" + rule.text(), "printed").sections[0].rules[0].rule.text() != rule.text()) {
      std::abort();
    }
  }
  try {
    updated_budget(text, "fuzz", job, {{"case", "fixture"}});
  } catch (const kbudget::Error& error) {
    // An update may refuse, but never because it broke the file's syntax.
    if (std::string(error.what()).find("expected") < 20) std::abort();
  }
  return 0;
}
