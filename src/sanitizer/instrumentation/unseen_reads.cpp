#include "sanitizer/instrumentation/unseen_reads.hpp"

#include <tuple>

#include "sanitizer/instrumentation/page_probe.hpp"

namespace kbudget::detail {
namespace {

// Those that have nothing else that anyone might be using.
ByteRange own_pages(ByteRange bytes, const Allocations::Entry& view) {
  const Address page = page_probe::system_page_bytes();
  ByteRange reach = bytes.within(view.range);
  if (view.value.has_own_pages && reach.begin == view.range.begin) reach.begin -= view.value.header_bytes;
  // Kokkos rounds a View's size up to a multiple of 8.
  if (view.value.has_own_pages && reach.end + 8 > view.range.end) reach.end = view.range.end + page - 1;
  return {(reach.begin + page - 1) / page * page, reach.end / page * page};
}

}  // namespace

void UnseenReads::watch(ByteRange bytes, Checker& checker) {
  const auto* const view = checker.shadow.allocations.find(bytes.begin);
  if (view == nullptr || view->value.side != Side::host || !checker.waste.unread().overlaps(bytes)) return;
  const ByteRange pages = own_pages(bytes, *view);
  if (pages.empty() ? view->value.has_own_pages : overlaps(pages)) return;
  if (pages.empty() || !page_probe::is_available() ||
      (!shared_pages_.contains(pages) && !page_probe::make_shared(pages))) {
    has_failed_ = true;
    checker.note({{}, {}, bytes});
    return;
  }
  shared_pages_.add(pages);
  std::ignore = MemoryPart{view->range, &view->value}.label();  // Reading it later would touch the first page.
  page_probe::arm(pages);
  watches_.insert(pages, bytes);
}

void UnseenReads::settle(ByteRange range, Checker& checker) {
  while (const auto* const found = watches_.first_in(range)) {
    const auto [pages, bytes] = *found;
    watches_.erase(pages);
    if (checker.waste.unread().overlaps(bytes) && page_probe::was_touched(pages)) checker.note({{}, {}, bytes});
  }
}

void UnseenReads::settle(const ByteMap& bytes, Checker& checker) {
  for (const ByteRange extent : bytes.extents()) settle(extent, checker);
}

void UnseenReads::release(ByteRange range, Checker& checker) {
  checker.shadow.allocations.for_each_in(range, [&](const auto& view) { padded_views_ -= view.value.has_own_pages; });
  if (!shared_pages_.overlaps(range)) return;
  settle(range, checker);
  for (const ByteRange pages : shared_pages_.within(range).extents()) page_probe::discard(pages);
  shared_pages_.remove(range);
}

void UnseenReads::prepare_fork(Checker& checker) {
  checker.note({{}, {}, shared_pages_});
  watches_ = {};
  for (const ByteRange pages : shared_pages_.extents()) page_probe::make_private(pages);
  shared_pages_ = {};
}

bool UnseenReads::holds(Address address, ByteRange& around) const {
  around = around.within(watches_.uniform_around(address));
  return watches_.find(address) != nullptr;
}

}  // namespace kbudget::detail
