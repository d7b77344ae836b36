#include "kbudget/selector.hpp"

#include <ostream>

#include "core/query.hpp"

namespace kbudget {
namespace {

using detail::Reduction;
using detail::Subject;
using detail::Test;

Selector wrap(detail::Query query) { return Selector(std::make_shared<const detail::Query>(std::move(query))); }

}  // namespace

Selector Selector::named(const std::string& label) const { return wrap(query_->with({Test::named, {label}})); }
Selector Selector::containing(const std::string& text) const { return wrap(query_->with({Test::containing, {text}})); }
Selector Selector::matching(const std::string& pattern) const {
  return wrap(query_->with({Test::matching, {pattern}}));
}
Selector Selector::like(const std::string& label) const { return wrap(query_->with({Test::like, {label}})); }
Selector Selector::in(const std::string& region) const { return wrap(query_->with({Test::in, {region}})); }
Selector Selector::from(const std::string& space) const { return wrap(query_->with({Test::from, {space}})); }
Selector Selector::to(const std::string& space) const { return wrap(query_->with({Test::to, {space}})); }
Selector Selector::on(const std::string& backend) const { return wrap(query_->with({Test::on, {backend}})); }
Selector Selector::per(const std::string& name) const { return wrap(query_->with({Test::per, {name}})); }
Selector Selector::same_space() const { return wrap(query_->with({Test::same_space})); }
Selector Selector::cross_space() const { return wrap(query_->with({Test::cross_space})); }
Selector Selector::global() const { return wrap(query_->with({Test::global})); }
Selector Selector::instance() const { return wrap(query_->with({Test::instance})); }
Selector Selector::user() const { return wrap(query_->with({Test::user})); }
Selector Selector::implied() const { return wrap(query_->with({Test::implied})); }
Selector Selector::needless() const { return wrap(query_->with({Test::needless})); }
Selector Selector::unfenced() const { return wrap(query_->with({Test::unfenced})); }
Selector Selector::bytes() const { return wrap(query_->with({Test::bytes})); }
Selector Selector::at(const std::vector<std::string>& regions) const { return wrap(query_->with({Test::at, regions})); }
Selector Selector::skip(std::int64_t visits) const { return wrap(query_->with({Test::skip, {}, visits})); }

Selector Selector::except(const Selector& excluded) const {
  return wrap(query_->with({Test::except, {}, {}, excluded.query_}));
}

Selector Selector::views(const std::string& destination, const std::string& source) const {
  return wrap(query_->with({Test::views, {destination, source}}));
}

Selector Selector::on(const std::string& backend, std::uint32_t instance_id) const {
  return wrap(query_->with({Test::on, {backend}, instance_id}));
}

std::string Selector::text() const { return query_->text(); }

std::ostream& operator<<(std::ostream& out, const Selector& selector) { return out << selector.text(); }

Selector copies() { return wrap({Subject::copies}); }
Selector fills() { return wrap({Subject::fills}); }
Selector fences() { return wrap({Subject::fences}); }
Selector kernels() { return wrap({Subject::kernels}); }
Selector allocations() { return wrap({Subject::allocations}); }
Selector regions() { return wrap({Subject::regions}); }
Selector marks() { return wrap({Subject::marks}); }
Selector mirror_transfers() { return wrap({Subject::mirror_transfers}); }
Selector mpi_calls() { return wrap({Subject::mpi_calls}); }
Selector peak_bytes() { return wrap({Subject::peak_bytes}); }

Selector mpi::sum(const Selector& selector) { return wrap(selector.query().reduced(Reduction::sum)); }
Selector mpi::max(const Selector& selector) { return wrap(selector.query().reduced(Reduction::max)); }
Selector mpi::spread(const Selector& selector) { return wrap(selector.query().reduced(Reduction::spread)); }

}  // namespace kbudget
