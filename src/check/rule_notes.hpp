#pragma once

#include <set>

#include "check/note.hpp"
#include "check/rule.hpp"

namespace kbudget::detail {

/// Finds out, for one rank, why rules may check less than they seem to.
class RuleNotes {
 public:
  explicit RuleNotes(const Table& table);

  /// What this build cannot show. Such a note counts only if every rank gives it.
  void add_blind_spots(const Rule& rule);
  /// For a rule that counted nothing.
  void add_near_misses(const Rule& rule);

  [[nodiscard]] const std::set<Note>& notes() const { return notes_; }
  [[nodiscard]] static bool needs_every_rank(Note::Topic topic);

 private:
  [[nodiscard]] bool lacks_backend(const std::string& backend) const;

  const Table& table_;
  std::set<std::string> spaces_;
  BackendSet backends_;
  std::set<Note> notes_;
};

}  // namespace kbudget::detail
