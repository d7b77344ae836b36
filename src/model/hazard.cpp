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

std::string where(const UseLines& lines) {
  return (lines.access.empty() ? "" : " at " + lines.access) +
         (lines.launch.empty() ? "" : " (launched at " + lines.launch + ")");
}

void fill_in(std::string& words, std::string_view placeholder, std::string_view value) {
  if (const std::size_t at = words.find(placeholder); at != std::string::npos)
    words.replace(at, placeholder.size(), value);
}

}  // namespace

HazardText describe(const HazardUses& hazard, const std::string& label, const std::string& space, const UseLines& lines,
                    const UseLines& earlier_lines) {
  const std::string unlabelled =
      space.empty() || space == "Host" ? "host memory" : "unlabelled " + printable(space) + " memory";
  const std::string view = label.empty() ? unlabelled : quote(label);
  const bool has_two_lines = !earlier_lines.launch.empty();
  const std::string earlier =
      user_of(hazard.earlier) + (has_two_lines || earlier_lines.access.empty() ? "" : " from " + earlier_lines.access);
  const char* const access = hazard.use.writes ? " writes it" : " reads it";
  HazardText text;
  text.use = user_of(hazard.use) + (hazard.use.kind == UseKind::free ? " frees it" : access) + where(lines);
  // Only an edited file has a hazard of no kind.
  const HazardTraits& traits = hazard_kinds[hazard.kind == HazardKind::none ? HazardKind::stale : hazard.kind];
  text.subject = std::string(traits.subject) + " " + view;
  text.cause = traits.cause;
  text.fix = traits.fix;
  for (const HazardVariant& variant : traits.variants) {
    if (variant.which == nullptr || (hazard.*variant.which).kind != variant.by) continue;
    if (!variant.cause.empty()) text.cause = variant.cause;
    if (!variant.fix.empty()) text.fix = variant.fix;
  }
  for (std::string* words : {&text.cause, &text.fix}) {
    fill_in(*words, "{access}", hazard.earlier.writes ? "write" : "read");
    fill_in(*words, "{earlier}", earlier);  // Last, since a label may look like a placeholder.
  }
  if (has_two_lines) text.cause += where(earlier_lines);
  return text;
}

std::string describe(Waste waste) {
  if (waste == Waste::repeated) return "both sides are as an earlier copy left them";
  return std::string(waste_kinds[waste].name) + " before it is read";
}

}  // namespace kbudget::detail
