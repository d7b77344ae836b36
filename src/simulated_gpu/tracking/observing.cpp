#include "simulated_gpu/tracking/observing.hpp"

#include <atomic>

namespace kbudget::detail::tracking {
namespace {

struct ObservedModule {
  ByteRange code;
  const ObservedModule* next;
};

std::atomic<const ObservedModule*> observed_modules{nullptr};

}  // namespace

__thread ThreadMode thread_mode{};
WatchedPages pages_watched_for_access;
WatchedPages pages_watched_for_free;

// The dynamic loader runs one module's constructors at a time.
void add_observed_module(ByteRange code) {
  if (!is_observed_code(code.data())) observed_modules = new ObservedModule{code, observed_modules};
}

bool is_observed_code(const void* address) {
  for (const ObservedModule* module = observed_modules; module != nullptr; module = module->next) {
    if (module->code.contains(reinterpret_cast<Address>(address))) return true;
  }
  return false;
}

bool has_observed_modules() { return observed_modules != nullptr; }

void log_kernel_access(ByteRange range, Access access) {
  AccessLog& log = *thread_mode.kernel_log;
  const Unobserved unobserved;
  log.add(range, access);
}

}  // namespace kbudget::detail::tracking
