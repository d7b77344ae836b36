#include "core/event.hpp"

#include "core/kokkos_names.hpp"
#include "core/text.hpp"

namespace kbudget::detail {
namespace {

std::string view(const std::string& label, const std::string& space) {
  return quote(label) + " (" + printable(space) + ")";
}

}  // namespace

std::string describe(const Event& event) {
  switch (event.kind) {
    case Kind::copy:
      return view(event.label, event.space) + " <- " +
             (event.self_copy ? "itself" : view(event.source_label, event.source_space));
    case Kind::fill: return "fill " + view(event.label, event.space);
    case Kind::fence:
      return (event.is_global_fence() ? "global fence " : "instance fence ") +
             (is_unnamed_fence(event.label) ? "(unnamed)" : quote(event.label));
    case Kind::kernel: return "kernel " + quote(event.label);
    case Kind::region: return "region " + quote(event.label);
    case Kind::mark: return "mark " + quote(event.label);
    case Kind::mpi_call: return printable(event.label);
    default: return "allocation " + view(event.label, event.space);
  }
}

std::string describe_with_cause(const Event& event) {
  if (event.cause.empty()) return describe(event);
  const std::string cause = printable(event.cause);
  if (event.kind == Kind::mpi_call) return describe(event) + " with " + cause + " in flight";
  return describe(event) + (event.misplaced ? " after " : " of ") + cause;
}

}  // namespace kbudget::detail
