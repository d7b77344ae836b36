#include "simulated_gpu/tracking/unseen_reads.hpp"

#include <functional>
#include <string>
#include <vector>

#include "simulated_gpu/tracking/page_probe.hpp"

namespace kbudget::detail {
namespace {

// Those that have nothing else that anyone might be using.
ByteRange own_pages(ByteRange bytes, const Allocations::Entry& view) {
  const Address page = page_probe::page_bytes();
  ByteRange reach = bytes.within(view.range);
  if (view.value.has_own_pages && reach.begin == view.range.begin) reach.begin -= view.value.header_bytes;
  // Kokkos rounds a View's size up to a multiple of 8.
  if (view.value.has_own_pages && reach.end + 8 > view.range.end) reach.end = view.range.end + page - 1;
  return {(reach.begin + page - 1) / page * page, reach.end / page * page};
}

}  // namespace

void UnseenReads::watch(ByteRange bytes, const Tracker& tracker) {
  const auto* const view = tracker.allocations().find(bytes.begin);
  if (view == nullptr || view->value.kind != MemoryKind::host || !tracker.has_unread(bytes)) return;
  const ByteRange pages = own_pages(bytes, *view);
  if (pages.empty() || watches_.first_in(pages) != nullptr) return;
  constexpr std::uint8_t enough_seen_reads = 3;
  const std::size_t label_class = std::hash<std::string>()(with_label(*view).label) % seen_reads_in_a_row_.size();
  if (seen_reads_in_a_row_[label_class] >= enough_seen_reads && bytes.size() > always_watched_bytes) return;
  if (!page_probe::is_available() || (!shared_pages_.contains(pages) && !page_probe::make_shared(pages))) return;
  shared_pages_.add(pages);
  page_probe::arm(pages);
  watches_.insert(pages, {bytes, label_class});
}

void UnseenReads::settle(const ByteSet& bytes, Tracker& tracker) {
  std::vector<RangeMap<Watch>::Entry> ended;
  watches_.for_each_in(bytes, [&](const auto& entry) { ended.push_back(entry); });
  for (const auto& [pages, watch] : ended) {
    watches_.erase(pages);
    std::uint8_t& in_a_row = seen_reads_in_a_row_[watch.label_class];
    if (!tracker.has_unread(watch.bytes)) {
      if (in_a_row < UINT8_MAX) ++in_a_row;
      continue;
    }
    in_a_row = 0;
    if (page_probe::was_touched(pages)) tracker.note({watch.bytes});
  }
}

void UnseenReads::release(ByteRange range, Tracker& tracker) {
  if (!shared_pages_.overlaps(range)) return;
  settle(range, tracker);
  for (const ByteRange pages : shared_pages_.within(range)) page_probe::make_private(pages);
  shared_pages_.remove(range);
}

bool UnseenReads::holds(Address address, ByteRange& around) const {
  around = around.within(watches_.uniform_around(address));
  return watches_.find(address) != nullptr;
}

}  // namespace kbudget::detail
