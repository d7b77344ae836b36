#include "fiber.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

// Defined in a program that has a sanitizer. Those cope with swapcontext, but not with a jump between stacks.
extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();  // NOLINT(bugprone-reserved-identifier)

namespace kbudget::detail::gpu {
namespace {

constexpr std::size_t guard_bytes = std::size_t{64} * 1024;
constexpr std::size_t stack_bytes = guard_bytes + (std::size_t{512} * 1024);  // CUDA's limit for a thread

}  // namespace

Fiber::Fiber(void (*start)())
    : stack_(mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  if (stack_ == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "no stack for a team's thread");
  mprotect(stack_, guard_bytes, PROT_NONE);
  getcontext(&context_);
  context_.uc_stack.ss_sp = stack_;
  context_.uc_stack.ss_size = stack_bytes;
  makecontext(&context_, start, 0);
}

Fiber::~Fiber() {
  if (stack_ != nullptr) munmap(stack_, stack_bytes);
}

ByteRange Fiber::stack() const { return ByteRange::at(stack_, stack_ == nullptr ? 0 : stack_bytes); }

// swapcontext makes a system call, which takes ten times as long as a jump. So it is needed only to start a fiber.
void Fiber::switch_to(Fiber& next) {
  if (&__sanitizer_print_stack_trace != nullptr) {
    swapcontext(&context_, &next.context_);
    return;
  }
  has_jump_point_ = true;
  if (sigsetjmp(jump_point_, 0) != 0) return;
  if (next.has_jump_point_) siglongjmp(next.jump_point_, 1);
  setcontext(&next.context_);
}

}  // namespace kbudget::detail::gpu
