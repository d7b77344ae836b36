#include "kbudget/tpetra_counters.hpp"

#include <limits>
#include <ostream>

#include "kbudget/report.hpp"
#include "kokkos/session.hpp"

namespace kbudget::tpetra {
namespace {

template <detail::Channel Counted>
detail::Session& session() {
  static auto* const instance = [] {
    detail::RecorderOptions options;
    options.channels = 1U << Counted;
    options.capture_stacks = false;
    return new detail::Session(options);
  }();
  return *instance;
}

template <detail::Channel Counted>
std::size_t count(const Selector& selector) {
  const Counts counts = session<Counted>().counts();
  return counts.table().run.measured ? static_cast<std::size_t>(counts[selector]) : 0;
}

template <detail::Channel Counted>
void dump(std::ostream& out, const Selector& selector) {
  if (count<Counted>(selector) == 0) return;
  out << report(session<Counted>().counts(), {selector, std::numeric_limits<int>::max()});
}

// Tpetra's own name for the Threads backend is misspelled.
Selector fences_on(const std::string& device) { return fences().on(device == "Threats" ? "Threads" : device); }

}  // namespace

namespace DeepCopyCounter {
void start() { session<detail::copy_channel>().start(); }
void stop() { session<detail::copy_channel>().stop(); }
void reset() { session<detail::copy_channel>().reset(); }

std::size_t get_count_same_space() {
  return count<detail::copy_channel>(copies().same_space()) + count<detail::copy_channel>(fills().to("Host"));
}

std::size_t get_count_different_space() {
  return count<detail::copy_channel>(copies().cross_space()) +
         count<detail::copy_channel>(fills().except(fills().to("Host")));
}

void dump_copies(std::ostream& out) {
  dump<detail::copy_channel>(out, copies());
  dump<detail::copy_channel>(out, fills());
}
}  // namespace DeepCopyCounter

namespace FenceCounter {
void start() { session<detail::fence_channel>().start(); }
void stop() { session<detail::fence_channel>().stop(); }
void reset() { session<detail::fence_channel>().reset(); }

std::size_t get_count_global(const std::string& device) {
  return count<detail::fence_channel>(fences_on(device).global());
}

std::size_t get_count_instance(const std::string& device) {
  return count<detail::fence_channel>(fences_on(device).instance());
}

void dump_fences(std::ostream& out) { dump<detail::fence_channel>(out, fences()); }
}  // namespace FenceCounter

namespace KokkosRegionCounter {
void start() { session<detail::region_channel>().start(); }
void stop() { session<detail::region_channel>().stop(); }
void reset() { session<detail::region_channel>().reset(); }

std::size_t get_count_region_contains(const std::string& text) {
  return count<detail::region_channel>(regions().containing(text));
}

void dump_regions(std::ostream& out) {
  const Counts counts = session<detail::region_channel>().counts();
  if (counts.table().run.measured) counts.dump_regions(out);
}
}  // namespace KokkosRegionCounter

}  // namespace kbudget::tpetra
