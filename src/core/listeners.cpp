#include "core/listeners.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <thread>

namespace kbudget::detail {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<Listener*> listeners;
  std::vector<ThreadObservers*> threads;
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

template <class Value>
void erase_value(std::vector<Value>& values, const Value& value) {
  values.erase(std::remove(values.begin(), values.end(), value), values.end());
}

bool wants(const Listener& listener, std::size_t channel) { return ((listener.channels() >> channel) & 1U) != 0; }

void update_wanted_channels() {
  unsigned channels = 0;
  for (const Listener* listener : registry().listeners) channels |= listener->channels();
  wanted_channels = channels;
}

class Pause {
 public:
  Pause() : lock_(registry().mutex) {
    for (ThreadObservers* thread : registry().threads) thread->lock();
  }
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause() {
    for (ThreadObservers* thread : registry().threads) thread->unlock();
  }

 private:
  std::scoped_lock<std::mutex> lock_;
};

}  // namespace

std::atomic<unsigned> wanted_channels{0};
__thread ThreadObservers* ThreadObservers::current_ = nullptr;

void add_listener(Listener& listener) {
  const Pause pause;
  registry().listeners.push_back(&listener);
  for (ThreadObservers* thread : registry().threads) thread->attach(listener);
  update_wanted_channels();
}

void remove_listener(Listener& listener) {
  const Pause pause;
  erase_value(registry().listeners, &listener);
  for (ThreadObservers* thread : registry().threads) thread->detach(listener, false);
  update_wanted_channels();
}

void with_threads_paused(const std::function<void()>& work) {
  const Pause pause;
  work();
}

void ThreadObservers::attach(Listener& listener) {
  Observer* observer = &listener.acquire();
  lent_.emplace_back(&listener, observer);
  for (std::size_t channel = 0; channel < channel_count; ++channel) {
    if (wants(listener, channel)) by_channel_[channel].push_back(observer);
  }
  find_sole_observers();
}

void ThreadObservers::detach(Listener& listener, bool thread_ended) {
  const auto loan = std::find_if(lent_.begin(), lent_.end(), [&](const auto& it) { return it.first == &listener; });
  if (loan == lent_.end()) return;
  for (std::vector<Observer*>& observers : by_channel_) erase_value(observers, loan->second);
  listener.release(*loan->second, thread_ended);
  lent_.erase(loan);
  find_sole_observers();
}

ThreadObservers& ThreadObservers::enroll() noexcept {
  // A key's destructor, unlike a thread_local's, spares the main thread, whose exit handlers may still use Kokkos.
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, retire);
    return created;
  }();
  const std::scoped_lock lock(registry().mutex);
  current_ = new ThreadObservers;  // NOLINT(bugprone-unhandled-exception-at-new): a callback cannot throw.
  pthread_setspecific(key, current_);
  registry().threads.push_back(current_);
  for (Listener* listener : registry().listeners) current_->attach(*listener);
  return *current_;
}

void ThreadObservers::retire(void* thread) noexcept {
  auto* observers = static_cast<ThreadObservers*>(thread);
  const std::scoped_lock lock(registry().mutex);
  for (Listener* listener : registry().listeners) observers->detach(*listener, true);
  erase_value(registry().threads, observers);
  delete observers;
  current_ = nullptr;
}

void ThreadObservers::lock() noexcept {
  while (!try_lock()) std::this_thread::yield();
}

void ThreadObservers::find_sole_observers() {
  for (std::size_t channel = 0; channel < channel_count; ++channel) {
    sole_[channel] = by_channel_[channel].size() == 1 ? by_channel_[channel].front() : nullptr;
  }
}

}  // namespace kbudget::detail
