#include "model/hazard.hpp"

#include <map>

#include "util/text.hpp"

namespace kbudget::detail {
namespace {

std::string where(const UseLines& lines) {
  return (lines.access.empty() ? "" : " at " + lines.access) +
         (lines.launch.empty() ? "" : " (launched at " + lines.launch + ")");
}

HazardWords words_for(const HazardUses& hazard) {
  HazardWords words;
  const auto take = [&](const HazardWords& given) {
    for (const auto part : {&HazardWords::subject, &HazardWords::use, &HazardWords::cause, &HazardWords::fix}) {
      if (!(given.*part).empty()) words.*part = given.*part;
    }
  };
  take(hazard_kinds[HazardKind::none].words);
  take(hazard_kinds[hazard.kind].words);
  for (const HazardVariant& variant : hazard_kinds[hazard.kind].variants) {
    if (variant.which != nullptr && (hazard.*variant.which).kind == variant.by) take(variant.words);
  }
  take(hazard_forms[hazard.form].words);
  return words;
}

// In one pass, since a label may look like a placeholder.
std::string filled_in(std::string_view words, const std::map<std::string_view, std::string>& values) {
  std::string text;
  for (std::size_t open = 0; (open = words.find('{')) != std::string_view::npos;) {
    const std::size_t close = words.find('}');
    text += std::string(words.substr(0, open)) + values.at(words.substr(open + 1, close - open - 1));
    words.remove_prefix(close + 1);
  }
  return text + std::string(words);
}

const char* unknown_other(HazardKind kind) {
  if (kind == HazardKind::divergent) return "another does not";
  return kind == HazardKind::out_of_bounds ? "that lies outside it" : "another";
}

}  // namespace

std::string describe_user(const HazardUse& use) {
  switch (use.kind) {
    case UseKind::kernel: return use.label.empty() ? "a kernel" : "kernel " + shorten(quote(use.label), 80);
    case UseKind::copy: return "a copy";
    case UseKind::fill: return "a fill";
    case UseKind::mpi_call: return printable(use.label);
    case UseKind::none: return "something";
    default: return "host code";
  }
}

HazardText describe(const HazardUses& hazard, const std::string& label, const std::string& space, const UseLines& lines,
                    const UseLines& earlier_lines, const HazardExample& example) {
  const std::string unlabelled =
      space.empty() || space == "Host" ? "host memory" : "unlabelled " + printable(space) + " memory";
  const std::string view = label.empty() ? unlabelled : quote(label);
  const std::string element = view + printable(example.element);
  const std::string actor = printable(example.actor);
  const bool has_two_lines = !earlier_lines.launch.empty();
  const std::string earlier_line = has_two_lines || earlier_lines.access.empty() ? "" : " from " + earlier_lines.access;
  const char* const access = hazard.use.writes ? "writes" : "reads";
  const std::map<std::string_view, std::string> values{
      {"view", view},
      {"kernel", describe_user(hazard.use)},
      {"user", (actor.empty() ? "" : actor + " of ") + describe_user(hazard.use)},
      {"does", hazard.use.kind == UseKind::free ? "frees" : access},
      {"it", example.element.empty() ? "it" : element},
      {"at", where(lines)},
      {"actor", actor.empty() ? "one thread" : actor},
      {"element", element},
      {"earlier", describe_user(hazard.earlier) + earlier_line},
      {"access", hazard.earlier.writes ? "write" : "read"},
      {"other", example.other.empty() ? unknown_other(hazard.kind) : printable(example.other)},
      {"other at", where({earlier_lines.access})}};
  const HazardWords words = words_for(hazard);
  HazardText text{filled_in(words.subject, values), filled_in(words.use, values), filled_in(words.cause, values),
                  filled_in(words.fix, values)};
  if (has_two_lines && contains(words.cause, "{earlier}")) text.cause += where(earlier_lines);
  return text;
}

std::string describe(Waste waste) {
  if (waste == Waste::repeated) return "both sides are as an earlier copy left them";
  return std::string(waste_kinds[waste].name) + " before it is read";
}

}  // namespace kbudget::detail
