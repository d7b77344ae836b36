#include "report/report.hpp"

#include <memory>
#include <utility>

#include "kbudget/mpi.hpp"
#include "mpi/comm_ranks.hpp"

namespace kbudget {
namespace detail {
namespace {

// These list what a profile reads, for a `Packer` and an `Unpacker` alike.
template <class Archive, class RunType>
void exchange_run(Archive& archive, RunType& run) {
  archive(run.measured, run.is_difference, run.mpi_calls_observed, run.faults, run.backend, run.kokkos_version,
          run.threads, run.timing, run.elapsed_ns, run.meters, run.open_regions);
}

template <class Archive, class RowType>
void exchange_row(Archive& archive, RowType& row) {
  auto& [event, totals] = row;
  archive(event.kind, event.self_copy, event.misplaced, event.region, event.backends, event.device, event.instance,
          event.label, event.space, event.source_label, event.source_space, event.cause, totals.count, totals.bytes,
          totals.time_ns, totals.longest_ns, totals.meters);
}

template <class Archive, class ModuleType>
void exchange_module(Archive& archive, ModuleType& module) {
  archive(module.path, module.base, module.begin, module.end, module.modified_ns);
}

std::string pack(const Table& table) {
  Packer packer;
  exchange_run(packer, table.run);
  const std::vector<Module> modules = loaded_modules();
  packer(modules.size());
  for (const Module& module : modules) exchange_module(packer, module);
  for (const Row& row : table.rows()) {
    exchange_row(packer, row);
    packer(row.totals.sites.size());
    for (const Site& site : row.totals.sites) packer(site.stack->addresses, site.hits);
  }
  return packer.bytes;
}

Counts unpack(const std::string& bytes) {
  Unpacker unpacker(bytes);
  auto table = std::make_shared<Table>();
  exchange_run(unpacker, table->run);
  const auto modules = std::make_shared<std::vector<Module>>(unpacker.next<std::size_t>());
  for (Module& module : *modules) exchange_module(unpacker, module);
  while (!unpacker.done()) {
    Row row;
    exchange_row(unpacker, row);
    row.totals.sites.resize(unpacker.next<std::size_t>());
    for (Site& site : row.totals.sites) {
      site.stack = std::make_shared<const CallStack>(CallStack{unpacker.next<std::vector<std::uint64_t>>(), modules});
      unpacker(site.hits);
    }
    table->totals(table->find_or_add(std::move(row.event))) = std::move(row.totals);
  }
  return Counts(std::move(table));
}

class PackedRanks final : public Ranks {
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
