#include "sanitizer/instrumentation/page_probe.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>

namespace kbudget::detail::page_probe {
namespace {

char* start_of(ByteRange pages) { return static_cast<char*>(const_cast<void*>(pages.data())); }

void* map(void* where, std::size_t bytes, int flags) {
  return mmap(where, bytes, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0);
}

bool move_to_new_mapping(ByteRange pages, int flags) {
  void* const copy = map(nullptr, pages.size(), flags);
  if (copy == MAP_FAILED) return false;
  // One fault would bring back all of a huge page.
  madvise(copy, pages.size(), MADV_NOHUGEPAGE);
  std::memcpy(copy, pages.data(), pages.size());
  if (mremap(copy, pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED, start_of(pages)) != MAP_FAILED)
    return true;
  munmap(copy, pages.size());
  return false;
}

std::size_t faults_of_thread() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return static_cast<std::size_t>(usage.ru_minflt + usage.ru_majflt);
}

}  // namespace

std::size_t system_page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

bool is_available() {
  static const bool works = [] {
    // Several pages, since under Valgrind a write begins with a read, which brings back its neighbours.
    const std::size_t bytes = 8 * system_page_bytes();
    void* const pages = map(nullptr, bytes, MAP_SHARED);
    if (pages == MAP_FAILED) return false;
    const ByteRange range = ByteRange::at(pages, bytes);
    // The first call also faults on its own code.
    was_touched(range);
    arm(range);
    const bool tells = !was_touched(range) && was_touched(range);
    munmap(pages, bytes);
    return tells;
  }();
  return works;
}

bool make_shared(ByteRange pages) { return move_to_new_mapping(pages, MAP_SHARED); }

void make_private(ByteRange pages) { move_to_new_mapping(pages, MAP_PRIVATE); }

void discard(ByteRange pages) { map(start_of(pages), pages.size(), MAP_PRIVATE | MAP_FIXED); }

void arm(ByteRange pages) { madvise(start_of(pages), pages.size(), MADV_DONTNEED); }

bool was_touched(ByteRange pages) {
  const std::size_t step = system_page_bytes();
  const std::size_t before = faults_of_thread();
  // A read would bring back the pages around it too. Valgrind does not mind this write, whatever the byte holds.
  for (std::size_t at = 0; at < pages.size(); at += step) {
    volatile char* const byte = start_of(pages) + at;
    __atomic_fetch_or(byte, 0, __ATOMIC_SEQ_CST);
  }
  return faults_of_thread() - before < pages.size() / step;
}

}  // namespace kbudget::detail::page_probe
