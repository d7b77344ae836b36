#include "mpi/comm_ranks.hpp"

#include <array>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "kbudget/error.hpp"
#include "util/at_exit.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

// It matters only under an error handler that returns.
void require(int status) {
  if (status != MPI_SUCCESS) throw Error("an MPI call of kbudget failed with error " + std::to_string(status));
}

// MPI does not promise to align its buffers for a type that it sees as bytes.
// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature.
void add_totals(void* in, void* in_out, int* length, MPI_Datatype* /*type*/) {
  for (std::size_t offset = 0; offset < static_cast<std::size_t>(*length) * sizeof(RankTotals);
       offset += sizeof(RankTotals)) {
    RankTotals sum;
    RankTotals term;
    std::memcpy(&sum, static_cast<char*>(in_out) + offset, sizeof(RankTotals));
    std::memcpy(&term, static_cast<char*>(in) + offset, sizeof(RankTotals));
    sum.add(term);
    std::memcpy(static_cast<char*>(in_out) + offset, &sum, sizeof(RankTotals));
  }
}

}  // namespace

std::vector<std::string> all_gather(MPI_Comm comm, const std::string& mine) {
  int size = 0;
  require(PMPI_Comm_size(comm, &size));
  std::vector<std::int64_t> lengths(static_cast<std::size_t>(size));
  const auto length = static_cast<std::int64_t>(mine.size());
  require(PMPI_Allgather(&length, 1, MPI_INT64_T, lengths.data(), 1, MPI_INT64_T, comm));
  const std::int64_t total = std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0});
  if (total > std::numeric_limits<int>::max()) {
    throw Error("the ranks have more than 2 GiB to exchange; use kbudget run and kbudget show");
  }
  const std::vector<int> counts(lengths.begin(), lengths.end());
  std::vector<int> offsets(counts.size());
  std::partial_sum(counts.begin(), counts.end() - 1, offsets.begin() + 1);
  std::string all(static_cast<std::size_t>(total), '\0');
  require(PMPI_Allgatherv(mine.data(), static_cast<int>(length), MPI_BYTE, all.data(), counts.data(), offsets.data(),
                          MPI_BYTE, comm));
  std::vector<std::string> shares(counts.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] = all.substr(static_cast<std::size_t>(offsets[i]), static_cast<std::size_t>(counts[i]));
  }
  return shares;
}

CommRanks::CommRanks(MPI_Comm comm, Counts mine) : comm_(comm), mine_(std::move(mine)) {
  int initialized = 0;
  int finalized = 0;
  int is_inter = 0;
  PMPI_Initialized(&initialized);
  PMPI_Finalized(&finalized);
  if (initialized == 0 || finalized != 0) throw Error("a collective check must come between MPI_Init and MPI_Finalize");
  if (comm == MPI_COMM_NULL) throw Error("a collective check needs a communicator, not MPI_COMM_NULL");
  require(PMPI_Comm_test_inter(comm, &is_inter));
  if (is_inter != 0) throw Error("a collective check needs one group of ranks; merge the intercommunicator first");
  require(PMPI_Comm_rank(comm, &rank_));
  require(PMPI_Comm_size(comm, &size_));
}

void CommRanks::combine(std::vector<RankTotals>& totals) const {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op add = MPI_OP_NULL;
  require(PMPI_Type_contiguous(sizeof(RankTotals), MPI_BYTE, &type));
  require(PMPI_Type_commit(&type));
  require(PMPI_Op_create(add_totals, 1, &add));
  const AtExit release([&] {
    PMPI_Op_free(&add);
    PMPI_Type_free(&type);
  });
  require(PMPI_Allreduce(MPI_IN_PLACE, totals.data(), static_cast<int>(totals.size()), type, add, comm_));
}

void CommRanks::require_same(const std::string& text, const std::string& what) const {
  constexpr std::size_t most_shown = 4;
  const std::uint64_t hash = std::hash<std::string>()(text);
  std::array<std::uint64_t, 2> bits = {hash, ~hash};
  require(PMPI_Allreduce(MPI_IN_PLACE, bits.data(), 2, MPI_UINT64_T, MPI_BOR, comm_));
  if (bits[0] == ~bits[1]) return;
  std::map<std::string, NumberSet> versions{{text, local()}};
  merge(versions);
  std::string message = "the ranks passed different " + what + " to one collective call";
  std::size_t shown = 0;
  for (const auto& [version, ranks] : versions) {
    if (shown++ < most_shown) message += "\n  " + ranks.describe("rank") + ": " + version;
  }
  throw Error(message);
}

}  // namespace kbudget::detail
