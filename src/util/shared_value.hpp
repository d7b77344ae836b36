#pragma once

#include <memory>
#include <utility>

namespace kbudget::detail {

/// Like `std::optional`, for a large value that never changes and is mostly missing.
template <class Value>
class SharedValue {
 public:
  SharedValue() = default;
  explicit SharedValue(Value value) : value_(std::make_shared<const Value>(std::move(value))) {}

  explicit operator bool() const { return value_ != nullptr; }
  const Value& operator*() const { return *value_; }
  const Value* operator->() const { return value_.get(); }

  bool operator==(const SharedValue& other) const { return *this && other ? **this == *other : !*this && !other; }
  bool operator<(const SharedValue& other) const { return other && (!*this || **this < *other); }

 private:
  std::shared_ptr<const Value> value_;
};

}  // namespace kbudget::detail
