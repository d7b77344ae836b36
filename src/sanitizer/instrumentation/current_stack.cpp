#include "sanitizer/instrumentation/current_stack.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "sanitizer/instrumentation/per_thread.hpp"
#include "sanitizer/instrumentation/thread_state.hpp"
#include "stacks/stack_cache.hpp"

namespace kbudget::detail::sanitizer {
namespace {

using Addresses = std::vector<std::uint64_t>;

Dl_info module_at(Address address) {
  Dl_info module{};
  dladdr(ByteRange{address, address}.data(), &module);
  return module;
}

bool is_observed_address(Address address) { return is_observed_code(ByteRange{address, address}.data()); }

Addresses from_caller(const Addresses& all, const void* caller) {
  const auto first = std::find(all.begin(), all.end(), reinterpret_cast<Address>(caller));
  return {first == all.end() ? all.begin() : first, all.end()};
}

}  // namespace

[[gnu::noinline]] SharedStack current_stack(const void* caller) {
  const StackCache::Entry* const entry = per_thread<StackCache>().find(StackCache::own_frame());
  SharedStack stack = entry != nullptr ? entry->stack : std::make_shared<const CallStack>(capture_addresses());
  return caller == nullptr ? stack : std::make_shared<const CallStack>(from_caller(stack->addresses, caller));
}

SharedStack stack_of_access(const void* caller) {
  Addresses addresses = from_caller(capture_addresses(), caller);
  if (thread_state.kernel != nullptr) {
    static const void* const driver = module_at(reinterpret_cast<Address>(&pages_watched_for_free)).dli_fbase;
    const auto is_in_driver = [](Address it) { return !is_observed_address(it) && module_at(it).dli_fbase == driver; };
    addresses.erase(std::find_if(addresses.begin(), addresses.end(), is_in_driver), addresses.end());
  }
  return std::make_shared<const CallStack>(std::move(addresses));
}

bool is_inside_mpi(const CallStack& stack) {
  const auto [known, is_new] = per_thread<std::unordered_map<std::uint64_t, bool>>().try_emplace(stack.key);
  if (!is_new) return known->second;
  const auto is_in_mpi = [](Address address) {
    const char* const path = module_at(address).dli_fname;
    return path != nullptr && std::strstr(path, "/libmpi") != nullptr;
  };
  const auto own = std::find_if(stack.addresses.begin(), stack.addresses.end(), is_observed_address);
  return known->second = own == stack.addresses.end() || std::any_of(stack.addresses.begin(), own, is_in_mpi);
}

}  // namespace kbudget::detail::sanitizer
