#include "sanitizer/shadow/device_arena.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace kbudget::detail {
namespace {

constexpr std::size_t grain = std::size_t{64} << 10U;  // The largest page of any system.
constexpr std::size_t margin_before = 4 * grain;

void* pointer_to(ByteRange range) { return const_cast<void*>(range.data()); }

// There are four sizes between two powers of two. An odd number of grains spreads the blocks over the hooks' tables.
std::size_t area_bytes_for(std::size_t bytes) {
  const std::size_t step = std::max(grain, std::size_t{1} << (63 - __builtin_clzll(bytes | 1U)) >> 2U);
  const std::size_t grains = (((bytes + step - 1) / step * step) + margin_before + (12 * grain)) / grain;
  return (grains | 1U) * grain;
}

}  // namespace

void DeviceArena::reserve() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  // Valgrind and some processors have fewer addresses.
  for (std::size_t bytes = std::min<std::size_t>(limit.rlim_cur / 4, std::size_t{1} << 40U); bytes > 1024 * grain;
       bytes /= 2) {
    void* const first = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (first == MAP_FAILED) continue;
    madvise(first, bytes, MADV_NOHUGEPAGE);
    all_ = ByteRange::at(first, bytes);
    mapped_.begin = mapped_.end = (all_.begin + (bytes / 16)) / grain * grain;
    return;
  }
}

Address DeviceArena::allocate(std::size_t bytes) {
  if (!std::exchange(has_tried_, true)) reserve();
  if (bytes >= all_.size()) return 0;
  const std::size_t size = area_bytes_for(bytes);
  std::deque<ByteRange>& resting = resting_[size];
  ByteRange area{mapped_.end, mapped_.end + size};
  // Page tables take about 2 KiB for each small area that has ever been used.
  const std::size_t most_resting = std::clamp<std::size_t>(all_.size() / 128 / size, 2, 4096);
  if (resting.size() <= most_resting && area.end <= all_.end - (all_.size() / 16) &&
      mprotect(pointer_to(area), size, PROT_READ | PROT_WRITE) == 0) {
    mapped_.end = area.end;
    areas_.insert(area, true);
  } else if (!resting.empty()) {
    area = resting.front();
    resting.pop_front();
  } else {
    return 0;
  }
  return area.begin + margin_before;
}

bool DeviceArena::free(Address first) {
  const ByteRange area = area_at(first);
  if (area.empty()) return false;
  madvise(pointer_to(area), area.size(), MADV_DONTNEED);
  resting_[area.size()].push_back(area);
  return true;
}

ByteRange DeviceArena::area_at(Address address) const {
  const auto* const entry = areas_.find(address);
  return entry != nullptr ? entry->range : ByteRange{};
}

bool is_mapped(Address address) {
  static const auto system_page_bytes = static_cast<Address>(sysconf(_SC_PAGESIZE));
  const Address page = address / system_page_bytes * system_page_bytes;
  unsigned char is_resident = 0;
  return mincore(pointer_to({page, page}), 1, &is_resident) == 0;
}

}  // namespace kbudget::detail
