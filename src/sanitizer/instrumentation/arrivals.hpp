// Another rank's unwritten bytes are known by their poison, so what MPI receives in a View is looked through.
#pragma once

#include <cstdint>

#include "sanitizer/shadow/byte_map.hpp"

namespace kbudget::detail::sanitizer {

/// Under the checker's lock. Without a request, the bytes arrive within this thread's MPI call.
void expect_arrival(std::uint64_t request, const ByteMap& bytes);
/// The request's bytes have arrived.
void note_arrival(std::uint64_t request);
/// At the end of an MPI call.
void look_at_arrivals();

}  // namespace kbudget::detail::sanitizer
