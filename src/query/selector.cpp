#include "kbudget/selector.hpp"

#include <ostream>

#include "query/query.hpp"

namespace kbudget {
namespace {

using detail::FilterKind;
using detail::Reduction;

Selector wrap(detail::Query query) { return Selector(std::make_shared<const detail::Query>(std::move(query))); }

}  // namespace

Selector detail::selector_named(const char* name) { return wrap({selectors.find(name)->key}); }

Selector Selector::with(const char* filter, const std::vector<std::string>& texts,
                        std::optional<std::int64_t> number) const {
  return wrap(query_->with({detail::filter_kinds.find(filter)->key, texts, number}));
}

Selector Selector::except(const Selector& excluded) const {
  return wrap(query_->with({FilterKind::except, {}, {}, excluded.query_}));
}

std::string Selector::text() const { return query_->text(); }

std::ostream& operator<<(std::ostream& out, const Selector& selector) { return out << selector.text(); }

Selector mpi::sum(const Selector& selector) { return wrap(selector.query().reduced(Reduction::sum)); }
Selector mpi::max(const Selector& selector) { return wrap(selector.query().reduced(Reduction::max)); }
Selector mpi::spread(const Selector& selector) { return wrap(selector.query().reduced(Reduction::spread)); }

}  // namespace kbudget
