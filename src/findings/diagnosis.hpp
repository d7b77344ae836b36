#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "findings/finding.hpp"
#include "query/matcher.hpp"

namespace kbudget::detail {

/// Some of a line's events.
struct Shares : std::vector<const RowShare*> {
  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] std::int64_t bytes() const;
  /// The share with the most events. There must be one.
  [[nodiscard]] const RowShare& largest() const;
  [[nodiscard]] Shares only(const std::function<bool(const RowShare&)>& keeps) const;
  /// Whether one stack had more of them on one rank than a loop over three dimensions makes.
  [[nodiscard]] bool repeat() const;
};

/// The search for what is wrong with one line.
class Diagnosis {
 public:
  /// `matcher` is of the index' table.
  Diagnosis(const LineIndex& index, Matcher& matcher, LineNumber line)
      : index_(index), matcher_(matcher), line_(line) {}

  [[nodiscard]] const LineIndex& index() const { return index_; }
  [[nodiscard]] const Table& table() const { return index_.run().table(); }
  [[nodiscard]] LineNumber line() const { return line_; }
  [[nodiscard]] Shares shares(const std::function<bool(const Event&)>& keeps) const;

  /// Adds a problem that these events have, with their number, ranks and rows. The caller words it.
  Problem& report(ProblemKind kind, const Shares& shares);
  [[nodiscard]] bool has(ProblemKind kind) const;
  [[nodiscard]] Finding finding() &&;

  /// A rule on `query`, narrowed to the region of these events, that holds once they are gone, but for `kept` on each
  /// rank. It allows what other lines do now.
  [[nodiscard]] std::string rule_against(Query query, const Shares& shares, std::int64_t kept = 0) const;

 private:
  const LineIndex& index_;
  Matcher& matcher_;
  LineNumber line_;
  std::vector<Problem> problems_;
};

/// `query` with the label that these events share, if they do.
Query with_shared_label(const Query& query, const Shares& shares);
/// A label in quotes, cut to fit a sentence.
std::string short_quote(const std::string& label);
/// The same for what `describe` says of an action.
std::string short_description(const Action& action);

}  // namespace kbudget::detail
