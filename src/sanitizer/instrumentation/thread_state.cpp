#include "sanitizer/instrumentation/thread_state.hpp"

#include <atomic>

namespace kbudget::detail::sanitizer {
namespace {

struct ObservedModule {
  ByteRange code;
  const ObservedModule* next;
};

std::atomic<const ObservedModule*> observed_modules{nullptr};

}  // namespace

__thread ThreadState thread_state{};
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

}  // namespace kbudget::detail::sanitizer
