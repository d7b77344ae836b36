#include "output/report.hpp"

#include <memory>
#include <utility>

#include "kbudget/mpi.hpp"
#include "mpi/comm_ranks.hpp"

namespace kbudget {
namespace detail {
namespace {

std::string pack(const Table& table) {
  Packer packer;
  packer(table.run.measured, table.run.is_difference, table.run, loaded_modules());
  for (const Row& row : table.rows()) {
    packer(row.event, row.totals, row.totals.sites.size());
    for (const Site& site : row.totals.sites) packer(site.stack->addresses, site.hits, site.example_or_none());
  }
  return packer.bytes;
}

Counts unpack(const std::string& bytes) {
  Unpacker unpacker(bytes);
  auto table = std::make_shared<Table>();
  const auto modules = std::make_shared<std::vector<Module>>();
  unpacker(table->run.measured, table->run.is_difference, table->run, *modules);
  while (!unpacker.done()) {
    Totals& totals = table->totals(table->find_or_add(unpacker.next<Event>()));
    unpacker(totals);
    for (auto sites = unpacker.next<std::size_t>(); sites > 0; --sites) {
      Site& site = totals.site(std::make_shared<const CallStack>(unpacker.next<std::vector<std::uint64_t>>(), modules));
      site.hits += unpacker.next<std::int64_t>();
      site.offer(unpacker.next<HazardExample>());
    }
  }
  return Counts(std::move(table));
}

class PackedRanks final : public CountsSource {
 public:
  explicit PackedRanks(std::vector<std::string> tables) : tables_(std::move(tables)) {}

  [[nodiscard]] std::int64_t size() const override { return static_cast<std::int64_t>(tables_.size()); }
  [[nodiscard]] NumberSet local() const override { return {0, size() - 1}; }
  [[nodiscard]] Counts counts(std::int64_t rank) const override {
    return unpack(tables_[static_cast<std::size_t>(rank)]);
  }

 private:
  std::vector<std::string> tables_;
};

}  // namespace
}  // namespace detail

std::string mpi::report(MPI_Comm comm, const Counts& mine, const ReportOptions& options) {
  const detail::CommRanks ranks(comm, mine);
  ranks.require_same("a report", "requests");
  const detail::PackedRanks all(ranks.share(detail::pack(mine.table())));
  return ranks.from_root([&] { return detail::report_on(all, options); });
}

}  // namespace kbudget
