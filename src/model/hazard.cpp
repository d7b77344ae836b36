#include "model/hazard.hpp"

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string user_of(const HazardUse& use) {
  switch (use.kind) {
    case UseKind::kernel: return use.label.empty() ? "a kernel" : "kernel " + shorten(quote(use.label), 80);
    case UseKind::copy: return "a copy";
    case UseKind::fill: return "a fill";
    case UseKind::mpi_call: return printable(use.label);
    case UseKind::none: return "something";
    default: return "host code";
  }
}

void explain_wrong_side(const HazardUse& use, HazardText& text) {
  text.cause = use.kind == UseKind::kernel ? "but it is in host memory" : "but it is in device memory";
  if (use.kind == UseKind::kernel) {
    text.fix = "give the kernel a device View, and capture *this or copies of members in place of this";
  } else if (use.kind == UseKind::mpi_call) {
    text.cause += " and MPI is not GPU-aware";
    text.fix = "pass a host copy";
  } else {
    text.fix = "use a mirror and deep_copy";
  }
}

}  // namespace

HazardText describe(const HazardUses& hazard, const std::string& label, const std::string& space,
                    const std::string& line, const std::string& earlier_line) {
  const std::string unlabelled =
      space.empty() || space == "Host" ? "host memory" : "unlabelled " + printable(space) + " memory";
  const std::string view = label.empty() ? unlabelled : quote(label);
  const std::string earlier = user_of(hazard.earlier) + (earlier_line.empty() ? "" : " from " + earlier_line);
  const char* const access = hazard.use.writes ? " writes it" : " reads it";
  HazardText text;
  text.use = user_of(hazard.use) + (hazard.use.kind == UseKind::free ? " frees it" : access) +
             (line.empty() ? "" : " at " + line);
  if (hazard.kind == HazardKind::wrong_side) {
    text.subject = "wrong side for " + view;
    explain_wrong_side(hazard.use, text);
  } else if (hazard.kind == HazardKind::race) {
    text.subject = "race on " + view;
    text.cause = "while " + earlier + " may still " + (hazard.earlier.writes ? "write it" : "read it");
    text.fix = hazard.earlier.kind == UseKind::mpi_call ? "wait for its request between them"
                                                        : "fence that instance between them";
  } else {
    text.subject = "stale side of " + view;
    text.cause = "after " + earlier + " wrote the other side";
    text.fix = "mark that side as modified, and sync between them";
  }
  return text;
}

std::string describe(Waste waste) {
  if (waste == Waste::repeated) return "both sides are as an earlier copy left them";
  return std::string(waste_kinds[waste].name) + " before it is read";
}

}  // namespace kbudget::detail
