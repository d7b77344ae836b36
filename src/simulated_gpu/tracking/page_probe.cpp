#include "simulated_gpu/tracking/page_probe.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "util/at_exit.hpp"

namespace kbudget::detail::page_probe {
namespace {

void* start_of(ByteRange pages) { return const_cast<void*>(pages.data()); }

void* map(void* where, std::size_t bytes, int flags) {
  return mmap(where, bytes, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
}

}  // namespace

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

bool is_available() {
  static const bool works = [] {
    void* const page = map(nullptr, page_bytes(), MAP_SHARED);
    if (page == MAP_FAILED) return false;
    const ByteRange range = ByteRange::at(page, page_bytes());
    *static_cast<volatile char*>(page) = 1;
    arm(range);
    const bool tells = !was_touched(range) && *static_cast<volatile char*>(page) == 1 && was_touched(range);
    munmap(page, page_bytes());
    return tells;
  }();
  return works;
}

bool make_shared(ByteRange pages) {
  void* const copy = map(nullptr, pages.size(), MAP_SHARED | MAP_POPULATE);
  if (copy == MAP_FAILED) return false;
  std::memcpy(copy, pages.data(), pages.size());
  if (mremap(copy, pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED, start_of(pages)) != MAP_FAILED)
    return true;
  munmap(copy, pages.size());
  return false;
}

void make_private(ByteRange pages) { map(start_of(pages), pages.size(), MAP_PRIVATE | MAP_FIXED); }

void arm(ByteRange pages) { madvise(start_of(pages), pages.size(), MADV_DONTNEED); }

bool was_touched(ByteRange pages) {
  const int file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;
  const AtExit closing([&] { close(file); });
  const auto is_present = [](std::uint64_t entry) { return (entry >> 63U) != 0; };
  constexpr std::size_t batch = 512;
  for (std::size_t page = pages.begin / page_bytes(), end = pages.end / page_bytes(); page < end; page += batch) {
    std::array<std::uint64_t, batch> entries{};
    const std::size_t bytes = std::min(batch, end - page) * sizeof(entries[0]);
    const ssize_t got = pread(file, entries.data(), bytes, static_cast<off_t>(page * sizeof(entries[0])));
    if (got != static_cast<ssize_t>(bytes) || std::any_of(entries.begin(), entries.end(), is_present)) return true;
  }
  return false;
}

}  // namespace kbudget::detail::page_probe
