#pragma once

#include <cstdint>

namespace kbudget::detail {

/// Finds the nodes that counted an event since some moment, in a time that does not depend on how many others there
/// are.
///
/// They form a list, newest first. To keep events cheap, a node moves to the front only once in each generation, and a
/// generation lasts until somebody has looked at the list. `Item` has the members `touched_at`, `newer`, `older` and
/// `leave_generation()`.
template <class Item>
class RecentNodes {
 public:
  struct Moment {
    std::int64_t time = 0;
    std::int64_t generation_start = 1;
  };

  /// All that is touched from now on comes after it.
  Moment next_moment() {
    const Moment moment = now_;
    ++now_.time;
    return moment;
  }
  void start_generation() {
    for (Item* item = newest_; item != nullptr && is_in_generation(*item); item = item->older) item->leave_generation();
    now_.generation_start = ++now_.time;
  }

  void touch(Item& item) {
    if (!is_in_generation(item)) move_to_front(item);
    touch_again(item);
  }
  /// Only for an item that is in this generation.
  void touch_again(Item& item) const { item.touched_at = now_.time; }

  template <class Visit>
  void for_each_since(const Moment& moment, const Visit& visit) const {
    for (Item* item = newest_; item != nullptr && item->touched_at >= moment.generation_start; item = item->older) {
      if (item->touched_at > moment.time) visit(*item);
    }
  }

 private:
  [[nodiscard]] bool is_in_generation(const Item& item) const { return item.touched_at >= now_.generation_start; }

  [[gnu::noinline]] void move_to_front(Item& item) {
    if (&item == newest_) return;
    if (item.newer != nullptr) item.newer->older = item.older;
    if (item.older != nullptr) item.older->newer = item.newer;
    item.newer = nullptr;
    item.older = newest_;
    if (newest_ != nullptr) newest_->newer = &item;
    newest_ = &item;
  }

  Moment now_{1, 1};
  Item* newest_ = nullptr;
};

}  // namespace kbudget::detail
