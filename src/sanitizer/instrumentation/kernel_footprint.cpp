#include "sanitizer/instrumentation/kernel_footprint.hpp"

#include "sanitizer/instrumentation/program_variables.hpp"
#include "sanitizer/shadow/memory_values.hpp"

namespace kbudget::detail::sanitizer {
namespace {

void drop_stand_ins(ByteMap& bytes, const StandInMemory& own, const Allocations& allocations) {
  for (ByteRange rest = ByteRange::everything(); const std::optional<ByteRun> run = bytes.first_in(rest);) {
    const Address address = run->range.begin;
    const MemoryPart part = part_at(allocations, address);
    ByteRange around = part.range;
    if (part.allocation == nullptr && (own.of_launch.at(address, around) != 0 || own.lasting.at(address, around) != 0 ||
                                       is_device_variable(address, around))) {
      bytes.remove(around);
    }
    rest.begin = around.end;
  }
}

// What a kernel holds and does not read is for its results. A few words may be so even if it reads them first.
ByteMap possible_results(ByteRange closure, const ByteMap& reads, const Allocations& allocations) {
  constexpr std::size_t few_words_bytes = 64;
  ByteMap results;
  for (const Address word : words_in(closure)) {
    const auto* const held = word < page_bytes ? nullptr : allocations.find(word);
    if (held == nullptr || held->value.side == Side::host) continue;
    if (held->range.size() <= few_words_bytes || !reads.overlaps(held->range)) results.add(held->range);
  }
  return results;
}

}  // namespace

void complete_footprint(Footprint& footprint, const StandInMemory& own, const Allocations& allocations) {
  for (ByteMap* const bytes : {&footprint.reads, &footprint.writes}) drop_stand_ins(*bytes, own, allocations);
  footprint.possible_results = possible_results(own.closure, footprint.reads, allocations);
}

}  // namespace kbudget::detail::sanitizer
