#include "counting/hardware_counters.hpp"

#include "kbudget/error.hpp"
#include "util/text.hpp"

#ifdef KBUDGET_WITH_PAPI

#include <papi.h>
#include <pthread.h>

#include <cstdio>

namespace kbudget::detail {
namespace {

int start_event_set(const std::vector<std::string>& events) {
  const auto require = [](int status, const std::string& what) {
    if (status != PAPI_OK) {
      throw Error("PAPI cannot count " + what + " on this machine: " + PAPI_strerror(status) +
                  "; papi_native_avail lists its events");
    }
  };
  int set = PAPI_NULL;
  require(PAPI_create_eventset(&set), "anything");
  for (const std::string& event : events) require(PAPI_add_named_event(set, event.c_str()), quote(event));
  require(PAPI_start(set), printable(join(events, ",")));
  return set;
}

}  // namespace

std::function<void(std::vector<std::int64_t>&)> open_hardware_counters(const std::vector<std::string>& events) {
  static thread_local int set = PAPI_NULL;
  static thread_local bool refused = false;
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) throw Error("PAPI does not start on this machine");
  PAPI_thread_init(pthread_self);
  set = start_event_set(events);
  return [events](std::vector<std::int64_t>& values) {
    try {
      if (set == PAPI_NULL && !refused) set = start_event_set(events);
    } catch (const Error& error) {
      refused = true;
      std::fprintf(stderr, "kbudget: one thread has no hardware counters: %s\n", error.what());
    }
    std::vector<long long> read(events.size());
    if (refused || PAPI_read(set, read.data()) != PAPI_OK) read.clear();
    values.assign(read.begin(), read.end());
  };
}

}  // namespace kbudget::detail

#else

std::function<void(std::vector<std::int64_t>&)> kbudget::detail::open_hardware_counters(
    const std::vector<std::string>& events) {
  throw Error("cannot count " + printable(join(events, ",")) + ": this kbudget was built without PAPI");
}

#endif
