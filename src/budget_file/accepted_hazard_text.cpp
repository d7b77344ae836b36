#include "budget_file/accepted_hazard_text.hpp"

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string use_text(const HazardUse& use, const std::string& function) {
  return std::string(use_kinds[use.kind].name) + (use.label.empty() ? "" : " " + quote(use.label)) +
         (use.writes ? " writes in " : " reads in ") + quote(function);
}

template <class Names>
auto read_one_of(Scanner& scanner, const Names& names) {
  const std::size_t start = scanner.position();
  const auto* found = names.find(scanner.word());
  if (found == nullptr) scanner.fail(start, "expected one of " + join(names.names(), ", "));
  return found->key;
}

std::string read_text_after(Scanner& scanner, const char* word, const std::string& wanted) {
  scanner.expect(word, "before " + wanted);
  return scanner.expect_text(wanted);
}

void read_use(Scanner& scanner, HazardUse& use, std::string& function) {
  use.kind = read_one_of(scanner, use_kinds);
  if (scanner.sees_text()) use.label = scanner.text();
  use.writes = scanner.accept("writes");
  if (!use.writes) scanner.expect("reads", "or \"writes\"");
  function = read_text_after(scanner, "in", "a function");
}

}  // namespace

std::string write_accepted_hazard(const RowKey& hazard) {
  const auto& [uses, function, earlier_function] = *hazard.hazard;
  const std::string form = uses.form == HazardForm::usual ? "" : " (" + std::string(hazard_forms[uses.form].name) + ")";
  std::string text = std::string(hazard_kinds[uses.kind].name) + form + " on " + quote(hazard.label) + ": " +
                     use_text(uses.use, function);
  if (uses.earlier == HazardUse() && earlier_function.empty()) return text;
  return text + ", after " + use_text(uses.earlier, earlier_function);
}

RowKey read_accepted_hazard(Scanner& scanner) {
  HazardIdentity identity;
  identity.uses.kind = read_one_of(scanner, hazard_kinds);
  if (scanner.accept("(")) {
    identity.uses.form = read_one_of(scanner, hazard_forms);
    scanner.expect(")", "after the hazard's form");
  }
  RowKey key{{}, Item::hazard, read_text_after(scanner, "on", "a View's label")};
  scanner.expect(":", "after the View");
  read_use(scanner, identity.uses.use, identity.function);
  if (scanner.accept(",")) {
    scanner.expect("after", "before the earlier use");
    read_use(scanner, identity.uses.earlier, identity.earlier_function);
  }
  key.hazard = SharedValue(std::move(identity));
  return key;
}

}  // namespace kbudget::detail
