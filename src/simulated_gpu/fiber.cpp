#include "fiber.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

// Defined in a program that has a sanitizer. Those cope with swapcontext, but not with a jump between stacks.
extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();  // NOLINT(bugprone-reserved-identifier)

namespace kbudget::detail::gpu {
namespace {

constexpr std::size_t usable_bytes = std::size_t{512} * 1024;  // CUDA's limit for a thread
// Valgrind takes a shorter jump for a large frame.
constexpr std::size_t stack_bytes = std::size_t{33} * 64 * 1024;

}  // namespace

Fiber::Fiber(void (*start)(), std::size_t number)
    : stack_(mmap(nullptr, stack_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  char* const usable = stack_ == MAP_FAILED ? nullptr : static_cast<char*>(stack_) + stack_bytes - usable_bytes;
  if (usable == nullptr || mprotect(usable, usable_bytes, PROT_READ | PROT_WRITE) != 0)
    throw std::system_error(errno, std::generic_category(), "no stack for a team's thread");
  getcontext(&context_);
  context_.uc_stack.ss_sp = usable;
  // The threads of a team use the same depths, which should not share their sets in the processor's cache.
  context_.uc_stack.ss_size = usable_bytes - (number * 576 % 16384);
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
