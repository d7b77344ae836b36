#include "model/event.hpp"

#include "model/kokkos_names.hpp"
#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string view(const std::string& label, const std::string& space) {
  return quote(label) + " (" + printable(space) + ")";
}

std::string describe_without_waste(const Action& action) {
  switch (action.kind) {
    case Kind::copy:
      return view(action.label, action.space) + " <- " +
             (action.self_copy ? "itself" : view(action.source_label, action.source_space));
    case Kind::fill: return "fill " + view(action.label, action.space);
    case Kind::fence:
      return (action.global ? "global fence " : "instance fence ") +
             (action.unnamed ? "(unnamed)" : quote(action.label));
    case Kind::kernel: return "kernel " + quote(action.label);
    case Kind::region: return "region " + quote(action.label);
    case Kind::mark: return "mark " + quote(action.label);
    case Kind::mpi_call: return printable(action.label);
    case Kind::initialization: return "initialization of " + view(action.label, action.space);
    case Kind::hazard: {
      const HazardText text = describe(action.hazard ? *action.hazard : HazardUses(), action.label, action.space);
      return text.subject + ": " + text.use + " " + text.cause;
    }
    default: return "allocation " + view(action.label, action.space);
  }
}

}  // namespace

Action Event::action() const {
  Action action{kind, kind == Kind::copy && self_copy, is_global_fence(),
                kind == Kind::fence && is_unnamed_fence(label)};
  if (!action.unnamed) action.label = label;
  action.space = space;
  action.waste = waste;
  action.hazard = hazard;
  if (kind == Kind::copy && !self_copy) {
    action.source_label = source_label;
    action.source_space = source_space;
  }
  return action;
}

std::string describe(const Action& action) {
  return describe_without_waste(action) + (action.waste == Waste::none ? "" : ", wasted: " + describe(action.waste));
}

}  // namespace kbudget::detail
