#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

// Hands each event to whoever listens, on the thread where it happened and under a lock of that thread alone.

namespace kbudget::detail {

enum Channel : std::uint8_t {
  copy_channel,
  fence_channel,
  kernel_channel,
  memory_channel,
  region_channel,
  mark_channel,
  mpi_channel,
  end_channel,
  channel_count,
};

constexpr unsigned all_channels = (1U << channel_count) - 1;

/// A View as `deep_copy` reports it, or an allocation.
struct Memory {
  std::string_view space;
  const char* label;
  const void* address;
};

/// The events that have an end of their own.
enum class Span : std::uint8_t { kernel, copy, fence, mpi_call };
constexpr std::size_t span_count = 4;

/// Receives the events of one thread. Nothing may throw or call Kokkos.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void copy(const Memory& destination, const Memory& source, std::int64_t bytes) noexcept = 0;
  virtual void fence(const char* label, std::uint32_t device_id) noexcept = 0;
  virtual void kernel(const char* label, std::uint32_t device_id) noexcept = 0;
  virtual void allocate(const Memory& memory, std::int64_t bytes) noexcept = 0;
  virtual void deallocate(const void* address) noexcept = 0;
  virtual void push_region(const char* label) noexcept = 0;
  virtual void pop_region() noexcept = 0;
  virtual void mark(const char* label) noexcept = 0;
  virtual void mpi_call(const char* name, std::int64_t bytes) noexcept = 0;
  /// Does not come for an event that threw.
  virtual void end(Span span) noexcept = 0;
};

/// Lends an observer to each thread. Calls to it never overlap each other or `with_threads_paused`.
class Listener {
 public:
  virtual ~Listener() = default;

  /// One bit for each `Channel` that the observers want.
  [[nodiscard]] virtual unsigned channels() const = 0;
  virtual Observer& acquire() = 0;
  virtual void release(Observer& observer, bool thread_ended) = 0;
};

void add_listener(Listener& listener);
void remove_listener(Listener& listener);
/// Runs `work` while no observer is running.
void with_threads_paused(const std::function<void()>& work);

class alignas(64) ThreadObservers {
 public:
  static ThreadObservers& mine() noexcept { return current_ != nullptr ? *current_ : enroll(); }
  static ThreadObservers* mine_if_enrolled() noexcept { return current_; }

  bool try_lock() noexcept { return !busy_.exchange(true, std::memory_order_acquire); }
  void lock() noexcept;
  void unlock() noexcept { busy_.store(false, std::memory_order_release); }

  [[nodiscard]] const std::vector<Observer*>& on(Channel channel) const { return by_channel_[channel]; }
  /// Null unless the channel has exactly one.
  [[nodiscard]] Observer* sole(Channel channel) const { return sole_[channel]; }
  void attach(Listener& listener);
  void detach(Listener& listener, bool thread_ended);

 private:
  static ThreadObservers& enroll() noexcept;
  static void retire(void* thread) noexcept;
  void find_sole_observers();

  // Unlike thread_local with the default model, this is one instruction to read, also in a loaded library.
  [[gnu::tls_model("initial-exec")]] static __thread ThreadObservers* current_;

  std::atomic<bool> busy_{false};
  std::array<Observer*, channel_count> sole_{};
  std::array<std::vector<Observer*>, channel_count> by_channel_;
  std::vector<std::pair<Listener*, Observer*>> lent_;
};

template <Channel On, auto Method, class... Arguments>
[[gnu::noinline]] void notify_all(Arguments... arguments) noexcept {
  ThreadObservers& thread = ThreadObservers::mine();
  thread.lock();
  for (Observer* observer : thread.on(On)) (observer->*Method)(arguments...);
  thread.unlock();
}

template <Channel On, auto Method, class... Arguments>
inline void notify(Arguments... arguments) noexcept {
  // One observer and a free lock are the usual case, and worth a path with no loop and nothing to save.
  ThreadObservers* const thread = ThreadObservers::mine_if_enrolled();
  if (thread != nullptr && thread->try_lock()) {
    if (Observer* const observer = thread->sole(On)) {
      (observer->*Method)(arguments...);
      thread->unlock();
      return;
    }
    thread->unlock();
  }
  notify_all<On, Method>(arguments...);
}

extern std::atomic<unsigned> wanted_channels;

inline bool anyone_listens(Channel channel) {
  return ((wanted_channels.load(std::memory_order_relaxed) >> channel) & 1U) != 0;
}

inline void notify_end(Span span) noexcept {
  if (anyone_listens(end_channel)) notify<end_channel, &Observer::end>(span);
}

}  // namespace kbudget::detail
