// What the compiled-in hooks share with the rest of tracking. They run at each access of the program, so this is
// plain data that needs no constructor.
#pragma once

#include <utility>

#include "simulated_gpu/tracking/access_log.hpp"
#include "simulated_gpu/tracking/watched_pages.hpp"

namespace kbudget::detail::tracking {

struct ThreadMode {
  AccessLog* kernel_log;  ///< Not null while the thread runs an observed part of a kernel.
  bool is_ignored;        ///< Its accesses are not those of the program's host code.
};

// Unlike thread_local with the default model, this is one instruction to read.
[[gnu::tls_model("initial-exec")]] extern __thread ThreadMode thread_mode;
extern WatchedPages pages_watched_for_access;
extern WatchedPages pages_watched_for_free;

/// Hides the thread's accesses. Tracking's own code needs that too, since the linker may give it the program's
/// instances of standard templates.
class Unobserved {
 public:
  Unobserved() : before_(thread_mode) { thread_mode = {nullptr, true}; }
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  ~Unobserved() { thread_mode = before_; }

 private:
  ThreadMode before_;
};

/// Tells that the program or library with this code has the hooks compiled in.
void add_observed_module(ByteRange code);
bool is_observed_code(const void* address);
bool has_observed_modules();

void log_kernel_access(ByteRange range, Access access);
/// Comes besides the plain access.
void log_kernel_atomic(ByteRange range);
/// `caller` is the return address into the code that is to blame.
void observe_host_access(ByteRange range, Access access, const void* caller);
/// For code without the hooks, which may be MPI's own. It makes no hazard, but shows what was read or overwritten.
void observe_library_access(ByteRange range, Access access);
/// Not 0 if a host View of this size should get whole pages, so that unseen reads of it can be noticed.
std::size_t page_size_to_allocate(std::size_t bytes);
/// It is taken to be a host View with its header.
void observe_aligned_allocation(ByteRange block, bool has_own_pages);
void observe_free(ByteRange range, const void* caller);

}  // namespace kbudget::detail::tracking
