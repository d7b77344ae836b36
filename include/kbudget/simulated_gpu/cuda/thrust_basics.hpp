// Thrust's execution policies, device pointers and function objects.
#pragma once
#pragma GCC system_header

#include <cstddef>
#include <functional>
#include <iterator>
#include <type_traits>

#include "runtime.hpp"

#define THRUST_VERSION 200301
#define THRUST_MAJOR_VERSION 2
#define THRUST_MINOR_VERSION 3
#define CUB_VERSION THRUST_VERSION

namespace kbudget::detail::gpu {

struct ThrustOnHost {};

struct ThrustOnDevice {
  cudaStream_t stream = nullptr;
  bool waits = true;

  [[nodiscard]] constexpr ThrustOnDevice on(cudaStream_t other) const { return {other, waits}; }
  /// The algorithms need no temporary memory here.
  template <class Allocator>
  constexpr ThrustOnDevice operator()(Allocator&& /*allocator*/) const {
    return *this;
  }
};

}  // namespace kbudget::detail::gpu

namespace thrust {

inline constexpr kbudget::detail::gpu::ThrustOnHost host, seq;
inline constexpr kbudget::detail::gpu::ThrustOnDevice device;

namespace cuda {
inline constexpr kbudget::detail::gpu::ThrustOnDevice par, par_nosync{nullptr, false};
}  // namespace cuda
namespace cuda_cub = cuda;
namespace system {
namespace cuda = ::thrust::cuda;
}  // namespace system

using std::divides, std::minus, std::multiplies, std::negate, std::plus;
using std::equal_to, std::greater, std::greater_equal, std::less, std::less_equal, std::not_equal_to;
using std::logical_and, std::logical_or;

template <class Value = void>
struct maximum {
  template <class A, class B>
  constexpr std::common_type_t<A, B> operator()(const A& a, const B& b) const {
    return a < b ? b : a;
  }
};

template <class Value = void>
struct minimum {
  template <class A, class B>
  constexpr std::common_type_t<A, B> operator()(const A& a, const B& b) const {
    return b < a ? b : a;
  }
};

/// One element in device memory. Host code reads and writes it by a copy.
template <class Value>
class device_reference {
  using Plain = std::remove_cv_t<Value>;

 public:
  explicit device_reference(Value* address) : address_(address) {}
  device_reference(const device_reference&) = default;

  operator Plain() const {
    if (kbudget::detail::gpu::driver::is_in_kernel()) return *address_;
    Plain value;
    cudaMemcpy(&value, address_, sizeof(Plain), cudaMemcpyDeviceToHost);
    return value;
  }
  const device_reference& operator=(const Plain& value) const {
    if (kbudget::detail::gpu::driver::is_in_kernel()) {
      *address_ = value;
    } else {
      cudaMemcpy(address_, &value, sizeof(Plain), cudaMemcpyHostToDevice);
      cudaStreamQuery(nullptr);  // Thrust returns when the value has arrived.
    }
    return *this;
  }
  const device_reference& operator=(const device_reference& other) const { return *this = Plain(other); }

 private:
  Value* address_;
};

template <class Value>
class device_ptr {
 public:
  using value_type = std::remove_cv_t<Value>;
  using difference_type = std::ptrdiff_t;
  using pointer = device_ptr;
  using reference = device_reference<Value>;
  using iterator_category = std::random_access_iterator_tag;

  device_ptr() = default;
  explicit device_ptr(Value* address) : address_(address) {}
  template <class Other>
  device_ptr(const device_ptr<Other>& other) : address_(other.get()) {}

  [[nodiscard]] Value* get() const { return address_; }
  reference operator*() const { return reference(address_); }
  reference operator[](difference_type i) const { return reference(address_ + i); }
  device_ptr& operator+=(difference_type steps) { return address_ += steps, *this; }
  device_ptr& operator-=(difference_type steps) { return address_ -= steps, *this; }
  device_ptr& operator++() { return *this += 1; }
  device_ptr& operator--() { return *this -= 1; }
  device_ptr operator++(int) { return device_ptr(address_++); }
  device_ptr operator--(int) { return device_ptr(address_--); }
  friend device_ptr operator+(device_ptr at, difference_type steps) { return at += steps; }
  friend device_ptr operator-(device_ptr at, difference_type steps) { return at -= steps; }
  friend difference_type operator-(device_ptr a, device_ptr b) { return a.address_ - b.address_; }
  friend bool operator==(device_ptr a, device_ptr b) { return a.address_ == b.address_; }
  friend bool operator!=(device_ptr a, device_ptr b) { return a.address_ != b.address_; }
  friend bool operator<(device_ptr a, device_ptr b) { return a.address_ < b.address_; }

 private:
  Value* address_ = nullptr;
};

template <class Value>
device_ptr<Value> device_pointer_cast(Value* address) {
  return device_ptr<Value>(address);
}

template <class Value>
Value* raw_pointer_cast(Value* address) {
  return address;
}

template <class Value>
Value* raw_pointer_cast(device_ptr<Value> address) {
  return address.get();
}

}  // namespace thrust
