#include "reports/cause_migration.hpp"

#include "query/scanner.hpp"

namespace kbudget::detail {
namespace {

std::string read_label(Scanner& scanner) {
  if (!scanner.sees_text()) scanner.fail_expecting("a label");
  return scanner.text();
}

// A space's name is not quoted, and ends where the words end or the source of a copy begins.
std::string read_space(Scanner& scanner, const std::string& words) {
  scanner.expect("(", "before a memory space");
  const std::size_t begin = scanner.last_end();
  const std::size_t end = std::min(words.find(") <- ", begin), words.size() - 1);
  std::string space = words.substr(begin, end - begin);
  scanner.skip_to(end);
  scanner.expect(")", "after a memory space");
  return space;
}

}  // namespace

Action migrate_cause_words(const std::string& words) {
  Scanner scanner(words, "cause");
  Action action;
  action.global = scanner.accept("global fence");
  if (action.global || scanner.accept("instance fence")) {
    action.kind = Kind::fence;
    action.unnamed = scanner.accept("(unnamed)");
    if (!action.unnamed) action.label = read_label(scanner);
    return action;
  }
  const KindTraits* named = kinds.find(scanner.word());
  action.kind = named == nullptr ? Kind::copy : named->key;
  action.label = read_label(scanner);
  if (action.kind != Kind::kernel) action.space = read_space(scanner, words);
  if (action.kind != Kind::copy) return action;
  scanner.expect("<-", "in a copy");
  action.self_copy = scanner.accept("itself");
  if (action.self_copy) return action;
  action.source_label = read_label(scanner);
  action.source_space = read_space(scanner, words);
  return action;
}

}  // namespace kbudget::detail
