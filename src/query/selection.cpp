#include "query/selection.hpp"

#include "kbudget/error.hpp"
#include "util/text.hpp"

namespace kbudget::detail {

void Selection::add(std::int64_t rank, Matcher& matcher) {
  matcher.table().run.require_trust();
  const QueryResult result = evaluate(query_, matcher);
  if (!result.problem.empty()) throw Unanswerable(query_.text() + ": " + result.problem);
  if (result.range) counts_.add(rank, *result.range);
  const bool has_suggestion = (unknown_names_ & ~result.unknown_names) == 0 && contains(why_unknown_, "did you mean");
  unknown_names_ &= result.unknown_names;
  if (unknown_names_ != 0 && !has_suggestion)
    why_unknown_ = describe_unknown_name(query_, unknown_names_, &matcher.table());
}

void Selection::require_known_names() const {
  if (unknown_names_ != 0) throw Error(query_.text() + ": " + why_unknown_);
}

const RankStats& Selection::counts() const {
  require_known_names();
  return counts_;
}

}  // namespace kbudget::detail
