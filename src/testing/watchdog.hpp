#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace kbudget::detail {

/// Calls `on_timeout` on a thread of its own, unless it is destroyed within `wait`.
class Watchdog {
 public:
  Watchdog(std::chrono::duration<double> wait, const std::function<void()>& on_timeout)
      : thread_([this, wait, on_timeout] {
          std::unique_lock lock(mutex_);
          if (!called_off_.wait_for(lock, wait, [&] { return is_off_; })) on_timeout();
        }) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  ~Watchdog() {
    {
      const std::scoped_lock lock(mutex_);
      is_off_ = true;
    }
    called_off_.notify_one();
    thread_.join();
  }

 private:
  std::mutex mutex_;
  std::condition_variable called_off_;
  bool is_off_ = false;
  std::thread thread_;
};

}  // namespace kbudget::detail
