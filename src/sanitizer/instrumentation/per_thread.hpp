#pragma once

#include <pthread.h>

#include <utility>

namespace kbudget::detail::sanitizer {

/// Like a `thread_local` variable, but the main thread's lasts through the destruction of static Views.
template <class Value>
Value& per_thread() {
  static __thread Value* own = nullptr;
  static const pthread_key_t at_thread_end = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void* /*same*/) { delete std::exchange(own, nullptr); });
    return key;
  }();
  if (own == nullptr) {
    own = new Value;
    pthread_setspecific(at_thread_end, own);
  }
  return *own;
}

}  // namespace kbudget::detail::sanitizer
