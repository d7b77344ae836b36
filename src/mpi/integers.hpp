#pragma once

#include <cstdint>

namespace kbudget::detail {

/// An argument of a collective call that gives a number for each peer: one for all, or an array of any integer type.
/// An array is read only when it is indexed, since on some ranks it means nothing.
class Integers {
 public:
  Integers(std::int64_t for_all) : for_all_(for_all) {}
  template <class Integer>
  Integers(const Integer* array)
      : array_(array),
        read_([](const void* first, int index) -> std::int64_t { return static_cast<const Integer*>(first)[index]; }) {}

  std::int64_t operator[](int index) const { return read_ != nullptr ? read_(array_, index) : for_all_; }

 private:
  std::int64_t for_all_ = 0;
  const void* array_ = nullptr;
  std::int64_t (*read_)(const void* first, int index) = nullptr;
};

}  // namespace kbudget::detail
