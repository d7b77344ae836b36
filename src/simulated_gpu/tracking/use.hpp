#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "model/hazard.hpp"
#include "simulated_gpu/tracking/byte_set.hpp"
#include "stacks/call_stack.hpp"

namespace kbudget::detail {

/// Who uses memory, and where in the program.
struct UseOrigin {
  UseKind kind = UseKind::host_code;
  std::string label;  ///< Of a kernel; the name of an MPI call.
  std::shared_ptr<const CallStack> stack;
};

using SharedOrigin = std::shared_ptr<const UseOrigin>;

/// The bytes that one use touches. Hazards rest on `reads` and `writes` alone; the rest only rules out false alarms.
struct Footprint {
  ByteSet reads{};  ///< Without the bytes that the use had written itself before.
  ByteSet writes{};
  ByteSet possible_reads{};  ///< What the part that was not observed may have read.
  ByteSet
      possible_writes{};  ///< Likewise; also those of `writes` that may keep their value, as behind a short message.
  ByteSet atomics{};      ///< What it touches atomically, which another use may do at the same time.
  ByteSet possible_results{};  ///< What a kernel may write given other data, such as a flag or a counter.
};

enum class Access : std::uint8_t { read, write };

/// One of the two uses in a hazard.
struct InvolvedUse {
  SharedOrigin origin;
  Access access = Access::read;
};

/// Where two uses meet.
struct Conflict {
  ByteSet bytes;
  Access access = Access::read;  ///< Of the later use.
  InvolvedUse earlier;           ///< Has no origin if there is no second use.
  Address named_after = 0;       ///< If set, device memory whose label stands for the bytes.
};

}  // namespace kbudget::detail
