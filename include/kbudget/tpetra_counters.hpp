#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>

#include "kbudget/error.hpp"

/// The counters of `Tpetra::Details`, with the same functions and the same numbers. A query before `start()` gives 0,
/// and throws `Error` if something replaced the callbacks while counting.
namespace kbudget::tpetra {

/// Counts `deep_copy` calls. As in Tpetra, a fill is a copy from "Host".
namespace DeepCopyCounter {
void start();
void stop();
void reset();
std::size_t get_count_same_space();
std::size_t get_count_different_space();
/// The rows behind both counts: each distinct copy and fill, with its labels and spaces.
void dump_copies(std::ostream& out);
}  // namespace DeepCopyCounter

/// Counts fences per backend, without those that Kokkos adds for a tool. An unknown `device` throws `Error`.
namespace FenceCounter {
void start();
void stop();
void reset();
std::size_t get_count_global(const std::string& device);
std::size_t get_count_instance(const std::string& device);
/// The rows behind both counts, for all backends: each distinct fence, with its label.
void dump_fences(std::ostream& out);
}  // namespace FenceCounter

namespace KokkosRegionCounter {
void start();
void stop();
void reset();
std::size_t get_count_region_contains(const std::string& text);
/// One label a line, in entry order. A `Teuchos::FancyOStream` is a `std::ostream` too.
void dump_regions(std::ostream& out);
}  // namespace KokkosRegionCounter

}  // namespace kbudget::tpetra
