#include "sanitizer/shadow/memory_values.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace kbudget::detail {
namespace {

// Valgrind takes all that a system call delivers as written. A sandbox may refuse this one.
void read_as_written(ByteRange from, void* to) {
  const iovec target{to, from.size()};
  const iovec source{const_cast<void*>(from.data()), from.size()};
  if (process_vm_readv(getpid(), &target, 1, &source, 1, 0) != static_cast<ssize_t>(from.size()))
    std::memcpy(to, from.data(), from.size());
}

}  // namespace

std::vector<Address> words_in(ByteRange range) {
  constexpr Address size = sizeof(Address);
  range = {(range.begin + size - 1) / size * size, range.end / size * size};
  std::vector<Address> words(range.size() / size);
  if (!words.empty()) read_as_written(range, words.data());
  return words;
}

bool has_same_values(ByteRange range, Address other) {
  constexpr std::size_t most = 4 * page_bytes;
  std::array<std::array<char, most>, 2> copies;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (; !range.empty(); range.begin += most, other += most) {
    const std::size_t bytes = std::min(range.size(), most);
    read_as_written({range.begin, range.begin + bytes}, copies[0].data());
    read_as_written({other, other + bytes}, copies[1].data());
    if (std::memcmp(copies[0].data(), copies[1].data(), bytes) != 0) return false;
  }
  return true;
}

}  // namespace kbudget::detail
