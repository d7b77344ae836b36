// Stands in for the C library's functions that touch memory for a program. They are weak, so that it may have its own.
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "sanitizer/instrumentation/hooks/observe.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-unsafe-functions)

namespace kbudget::detail::sanitizer {
namespace {

[[gnu::always_inline]] inline void observe_reading(const void* from, std::size_t bytes) {
  observe_block(from, bytes, Access::read);
}

[[gnu::always_inline]] inline void observe_writing(const void* to, std::size_t bytes) {
  observe_block(to, bytes, Access::write);
}

[[gnu::always_inline]] inline void observe_copy(const void* to, const void* from, std::size_t bytes) {
  observe_reading(from, bytes);
  observe_writing(to, bytes);
}

[[gnu::always_inline]] inline void observe_comparison(const void* a, const void* b, std::size_t bytes) {
  observe_reading(a, bytes);
  observe_reading(b, bytes);
}

// `done` is the result of a system call; likewise the next.
[[gnu::always_inline]] inline void observe_transfer(const void* first, ssize_t done, Access access) {
  if (done > 0) observe_block(first, static_cast<std::size_t>(done), access);
}

[[gnu::always_inline]] inline void observe_parts(const iovec* part, ssize_t done, Access access) {
  for (; done > 0; done -= static_cast<ssize_t>((part++)->iov_len))
    observe_transfer(part->iov_base, std::min(done, static_cast<ssize_t>(part->iov_len)), access);
}

}  // namespace
}  // namespace kbudget::detail::sanitizer

#define KBUDGET_BEFORE(Result, name, parameters, arguments, observation) \
  extern "C" [[gnu::weak]] Result name parameters {                      \
    using namespace kbudget::detail;                                     \
    sanitizer::observation;                                              \
    return sanitizer::hidden_by<name>(#name) arguments;                  \
  }

// For a call whose result tells how much it has moved.
#define KBUDGET_AFTER(Result, name, parameters, arguments, observation) \
  extern "C" [[gnu::weak]] Result name parameters {                     \
    using namespace kbudget::detail;                                    \
    const Result done = sanitizer::hidden_by<name>(#name) arguments;    \
    const int error = errno;                                            \
    sanitizer::observation;                                             \
    errno = error;                                                      \
    return done;                                                        \
  }

using In = const void*;
using Size = std::size_t;
// clang-format off
KBUDGET_BEFORE(void*, memcpy, (void* to, In from, Size n) noexcept, (to, from, n), observe_copy(to, from, n))
KBUDGET_BEFORE(void*, memmove, (void* to, In from, Size n) noexcept, (to, from, n), observe_copy(to, from, n))
KBUDGET_BEFORE(void*, memset, (void* to, int value, Size n) noexcept, (to, value, n), observe_writing(to, n))
KBUDGET_BEFORE(void*, __memcpy_chk, (void* to, In from, Size n, Size room) noexcept, (to, from, n, room),
               observe_copy(to, from, n))
KBUDGET_BEFORE(void*, __memmove_chk, (void* to, In from, Size n, Size room) noexcept, (to, from, n, room),
               observe_copy(to, from, n))
KBUDGET_BEFORE(void*, __memset_chk, (void* to, int value, Size n, Size room) noexcept, (to, value, n, room),
               observe_writing(to, n))
KBUDGET_BEFORE(int, memcmp, (In a, In b, Size n) noexcept, (a, b, n), observe_comparison(a, b, n))
KBUDGET_BEFORE(int, bcmp, (In a, In b, Size n) noexcept, (a, b, n), observe_comparison(a, b, n))

#undef fwrite_unlocked
#undef fread_unlocked
KBUDGET_BEFORE(Size, fwrite, (In from, Size size, Size n, FILE* file), (from, size, n, file),
               observe_reading(from, size * n))
KBUDGET_BEFORE(Size, fwrite_unlocked, (In from, Size size, Size n, FILE* file), (from, size, n, file),
               observe_reading(from, size * n))
KBUDGET_AFTER(ssize_t, write, (int file, In from, Size n), (file, from, n), observe_transfer(from, done, Access::read))
KBUDGET_AFTER(ssize_t, pwrite, (int file, In from, Size n, off_t at), (file, from, n, at),
              observe_transfer(from, done, Access::read))
KBUDGET_AFTER(ssize_t, pwrite64, (int file, In from, Size n, off64_t at), (file, from, n, at),
              observe_transfer(from, done, Access::read))
KBUDGET_AFTER(ssize_t, writev, (int file, const iovec* parts, int n), (file, parts, n),
              observe_parts(parts, done, Access::read))
KBUDGET_AFTER(ssize_t, pwritev, (int file, const iovec* parts, int n, off_t at), (file, parts, n, at),
              observe_parts(parts, done, Access::read))

KBUDGET_AFTER(Size, fread, (void* to, Size size, Size n, FILE* file), (to, size, n, file),
              observe_writing(to, size * done))
KBUDGET_AFTER(Size, fread_unlocked, (void* to, Size size, Size n, FILE* file), (to, size, n, file),
              observe_writing(to, size * done))
KBUDGET_AFTER(Size, __fread_chk, (void* to, Size room, Size size, Size n, FILE* file), (to, room, size, n, file),
              observe_writing(to, size * done))
KBUDGET_AFTER(ssize_t, read, (int file, void* to, Size n), (file, to, n), observe_transfer(to, done, Access::write))
KBUDGET_AFTER(ssize_t, __read_chk, (int file, void* to, Size n, Size room), (file, to, n, room),
              observe_transfer(to, done, Access::write))
KBUDGET_AFTER(ssize_t, pread, (int file, void* to, Size n, off_t at), (file, to, n, at),
              observe_transfer(to, done, Access::write))
KBUDGET_AFTER(ssize_t, pread64, (int file, void* to, Size n, off64_t at), (file, to, n, at),
              observe_transfer(to, done, Access::write))
KBUDGET_AFTER(ssize_t, readv, (int file, const iovec* parts, int n), (file, parts, n),
              observe_parts(parts, done, Access::write))
// clang-format on

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-unsafe-functions)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
