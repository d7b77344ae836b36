#include "counting/observers.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <thread>

namespace kbudget::detail {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<ObserverProvider*> providers;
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

bool wants(const ObserverProvider& provider, std::size_t channel) {
  return ((provider.channels() >> channel) & 1U) != 0;
}

void update_wanted_channels() {
  unsigned channels = 0;
  for (const ObserverProvider* provider : registry().providers) channels |= provider->channels();
  wanted_channels = channels;
}

std::atomic<ThreadLog*> no_fast_paths{nullptr};

// It is odd during a pause.
std::atomic<std::uint64_t> pause_edges{0};
thread_local bool is_pausing = false;

class Pause {
 public:
  Pause() : lock_(registry().mutex) {
    is_pausing = true;
    ++pause_edges;
    for (ThreadObservers* thread : registry().threads) thread->pause();
  }
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause() {
    for (ThreadObservers* thread : registry().threads) thread->resume();
    ++pause_edges;
    is_pausing = false;
  }

 private:
  std::scoped_lock<std::mutex> lock_;
};

}  // namespace

std::atomic<unsigned> wanted_channels{0};
std::atomic<bool> fast_paths_allowed{true};
__thread ThreadObservers* ThreadObservers::current_ = nullptr;
__thread std::atomic<ThreadLog*>* ThreadObservers::current_fast_paths_ = &no_fast_paths;

void add_provider(ObserverProvider& provider) {
  const Pause pause;
  registry().providers.push_back(&provider);
  for (ThreadObservers* thread : registry().threads) thread->attach(provider);
  update_wanted_channels();
}

void remove_provider(ObserverProvider& provider) {
  const Pause pause;
  erase_value(registry().providers, &provider);
  for (ThreadObservers* thread : registry().threads) thread->detach(provider, false);
  update_wanted_channels();
}

void allow_fast_paths(bool allowed) {
  const Pause pause;
  fast_paths_allowed = allowed;
}

void with_threads_paused(const std::function<void()>& work) {
  const Pause pause;
  work();
}

void ThreadObservers::attach(ObserverProvider& provider) {
  Observer* observer = &provider.acquire();
  acquired_.emplace_back(&provider, observer);
  for (std::size_t channel = 0; channel < channel_count; ++channel) {
    if (wants(provider, channel)) by_channel_[channel].push_back(observer);
  }
}

void ThreadObservers::detach(ObserverProvider& provider, bool thread_ended) {
  const auto slot =
      std::find_if(acquired_.begin(), acquired_.end(), [&](const auto& it) { return it.first == &provider; });
  if (slot == acquired_.end()) return;
  for (std::vector<Observer*>& observers : by_channel_) erase_value(observers, slot->second);
  provider.release(*slot->second, thread_ended);
  acquired_.erase(slot);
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
  current_fast_paths_ = &current_->fast_paths_;
  pthread_setspecific(key, current_);
  registry().threads.push_back(current_);
  current_->pause();
  for (ObserverProvider* provider : registry().providers) current_->attach(*provider);
  current_->resume();
  return *current_;
}

void ThreadObservers::retire(void* thread) noexcept {
  auto* observers = static_cast<ThreadObservers*>(thread);
  const std::scoped_lock lock(registry().mutex);
  observers->pause();
  for (ObserverProvider* provider : registry().providers) observers->detach(*provider, true);
  erase_value(registry().threads, observers);
  delete observers;
  current_ = nullptr;
  current_fast_paths_ = &no_fast_paths;
}

ThreadObservers* ThreadObservers::lock_mine_unless_held() noexcept {
  if (is_pausing) return nullptr;
  for (ThreadObservers& thread = mine();; std::this_thread::yield()) {
    const std::uint64_t edges = pause_edges;
    if (thread.try_lock()) return &thread;
    if (edges % 2 == 0 && edges == pause_edges) return nullptr;
  }
}

void ThreadObservers::lock() noexcept {
  while (!try_lock()) std::this_thread::yield();
}

void ThreadObservers::pause() noexcept {
  lock();
  while (lends_fast_paths_ && fast_paths_.exchange(nullptr, std::memory_order_acquire) == nullptr) {
    std::this_thread::yield();
  }
}

void ThreadObservers::resume() noexcept {
  ThreadLog* const log =
      are_fast_paths_allowed() && acquired_.size() == 1 ? acquired_.front().second->fast_paths() : nullptr;
  lends_fast_paths_ = log != nullptr;
  fast_paths_.store(log, std::memory_order_release);
  unlock();
}

}  // namespace kbudget::detail
