#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "kbudget/error.hpp"
#include "query/query_result.hpp"

namespace kbudget::detail {

/// Trustworthy counts cannot answer a selector.
class Unanswerable : public Error {
 public:
  using Error::Error;
};

/// One selector on the tables of one or more ranks, for a caller that wants its number or an `Error`.
class Selection {
 public:
  explicit Selection(Query query) : query_(std::move(query)) {}

  /// Throws `Error` if the table cannot be trusted, and `Unanswerable`.
  void add(std::int64_t rank, Matcher& matcher);

  [[nodiscard]] const Query& query() const { return query_; }
  [[nodiscard]] bool knows_its_names() const { return unknown_names_ == 0; }
  /// Throws `Error` if the selector names something that none of the tables knows.
  void require_known_names() const;
  /// Throws likewise.
  [[nodiscard]] const RankStats& counts() const;

 private:
  Query query_;
  RankStats counts_;
  std::uint64_t unknown_names_ = ~std::uint64_t{0};
  std::string why_unknown_;
};

}  // namespace kbudget::detail
