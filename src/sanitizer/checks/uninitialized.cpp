// An MPI call that computes with bytes that nothing has written, or puts them in a file. Other calls only move them.
// What code reads is followed by `UnwrittenReads`.
#include <algorithm>

#include "sanitizer/checks/hazard_checks.hpp"
#include "sanitizer/shadow/poison.hpp"

namespace kbudget::detail {
namespace {

bool uses_values(const std::string& call) {
  constexpr std::array parts{"Reduce", "reduce", "Scan", "scan", "MPI_File_"};
  return std::any_of(parts.begin(), parts.end(), [&](const char* it) { return call.find(it) != std::string::npos; });
}

std::optional<Conflict> find_unwritten(const Shadow& shadow, const Use& use, const MemoryPart& part) {
  if (use.kind != UseKind::mpi_call) return std::nullopt;
  for (ByteRange rest = part.range; const auto met = use.footprint.reads.first_meeting(shadow.unwritten, rest);) {
    if (!uses_values(shadow.places[met->mine].label)) break;
    ByteRange run{met->address, rest.end};
    shadow.unwritten.at(met->address, run);
    use.footprint.reads.at(met->address, run);
    rest.begin = run.end;
    const KnownMemory memory = memory_at(shadow, met->address);
    const std::vector<ByteRange> words = poison::words_in(run);
    // A shorter run in a struct may be padding.
    if (words.empty() || (!memory.has_numbers() && words[0].size() < 16)) continue;
    return Conflict{{met->mine, Access::read}, {}, 0, HazardForm::usual, {memory.element_at(words[0].begin)}};
  }
  return std::nullopt;
}

bool never(const Shadow& /*shadow*/, Address /*address*/, Access /*access*/, ByteRange& /*around*/) { return false; }

}  // namespace

const HazardCheck uninitialized_check{HazardKind::uninitialized, find_unwritten, never};

}  // namespace kbudget::detail
